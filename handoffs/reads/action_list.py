"""A task's actions as its page lists them, and on whose word each was taken."""

from collections.abc import Iterable
from datetime import datetime
from enum import IntEnum

from django.db.models import Case, Prefetch, Q, QuerySet, Value, When, prefetch_related_objects

from handoffs.models import Record, Task
from handoffs.reads import records
from handoffs.rules.actions import DISPUTED, permission_for
from handoffs.rules.kinds import Kind, Status


class Stage(IntEnum):
    TO_SETTLE = 1
    TO_APPROVE = 2
    UNDER_WAY = 3
    PAST = 4


def by_need(task: Task, now: datetime) -> QuerySet[Record]:
    """Those that need a person first, and the newest first within a `stage`."""
    in_doubt = Q(status=Status.UNKNOWN) | Q(status=Status.ISSUED, due_at__lte=now) | Q(problem=DISPUTED)
    stage = Case(
        When(in_doubt, then=Value(Stage.TO_SETTLE.value)),
        When(status=Status.AWAITING_APPROVAL, then=Value(Stage.TO_APPROVE.value)),
        When(status__in=(Status.APPROVED, Status.ISSUED), then=Value(Stage.UNDER_WAY.value)),
        default=Value(Stage.PAST.value),
    )
    return records.live_of(task, Kind.ACTION).annotate(stage=stage).order_by("stage", "-pk")


def permissions_behind(task: Task, actions: Iterable[Record]) -> dict[str, Record]:
    """By ref. One may have been taken back since."""
    return records.by_ref(task.records.defer("output"), filter(None, (a.fields.get("allowed_by") for a in actions)))


def parent_allows(task: Task, verb: str, now: datetime) -> bool:
    """True for a task with no parent. The parent keeps its permissions, so a page of actions asks once."""
    if task.parent is None:
        return True
    held = Record.objects.filter(live=True, kind=Kind.PERMISSION)
    prefetch_related_objects([task.parent], Prefetch("records", held, to_attr="permissions"))
    deciding = permission_for(verb, (records.fact_of(one, {}, now) for one in vars(task.parent)["permissions"]))
    return deciding is not None and deciding.fields["effect"] == "allow"
