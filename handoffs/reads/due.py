"""Whether the sweep has anything to do, in one statement that is built once: an idle server asks every second."""

from datetime import datetime
from functools import cache
from typing import Any

from django.db import connection
from django.db.models import QuerySet

from handoffs.models import Delivery, Job, Run, SearchEntry, Task, TrialClaim, Upload
from handoffs.models.notifications import DeliveryState
from handoffs.models.statements import Given
from handoffs.rules.notifications import KEPT_FOR
from handoffs.rules.states import TaskState
from handoffs.rules.trials.design import ClaimStatus


def old_deliveries(oldest_kept: datetime | Given) -> QuerySet[Delivery]:
    return Delivery.objects.filter(created_at__lt=oldest_kept).exclude(state=DeliveryState.PENDING)


def _work(now: Given, oldest_kept: Given) -> list[QuerySet[Any]]:
    """Whatever the sweep acts on needs a line here, and an index."""
    return [
        Task.objects.filter(state=TaskState.ACTIVE, deadline__lte=now),
        Task.objects.filter(next_due_at__lte=now),
        Run.objects.filter(look_at__lte=now),
        Run.objects.filter(handoff_due_at__isnull=False),
        Job.objects.filter(run_at__lte=now),
        TrialClaim.objects.filter(status=ClaimStatus.RUNNING, expires_at__lte=now),
        Upload.objects.filter(due_at__lte=now),
        SearchEntry.objects.filter(indexed=False),
        old_deliveries(oldest_kept),
    ]


def anything(now: datetime) -> bool:
    sql, parameters = _statement()
    adapt = connection.ops.adapt_datetimefield_value
    moments = {"now": adapt(now), "oldest_kept": adapt(now - KEPT_FOR)}
    with connection.cursor() as cursor:
        cursor.execute(sql, [moments[one.name] if isinstance(one, Given) else one for one in parameters])
        return bool(cursor.fetchone()[0])


@cache
def _statement() -> tuple[str, list[Any]]:
    queries = [rows.values("pk").query.sql_with_params() for rows in _work(Given("now"), Given("oldest_kept"))]
    tests = " OR ".join(f"EXISTS ({sql})" for sql, _ in queries)
    return f"SELECT {tests}", [one for _, parameters in queries for one in parameters]
