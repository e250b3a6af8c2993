from collections.abc import Iterable
from datetime import datetime

from django.db.models import Q, QuerySet

from handoffs.models import Record, Task
from handoffs.reads import records
from handoffs.rules.actions import DISPUTED, IN_FLIGHT, permission_for
from handoffs.rules.facts import Fact
from handoffs.rules.kinds import Kind, Status
from handoffs.rules.refusals import Refusal
from handoffs.rules.states import TaskState

_DISPUTED = Q(status=Status.CONFIRMED, problem=DISPUTED)


def get_action(task: Task, ref: str) -> Record:
    action = records.get_record(task, ref)
    if action.kind != Kind.ACTION:
        raise Refusal("wrong_state", f"{action.ref} is not an action. `handoffs records --kind action` lists them.")
    return action


def with_status(task: Task, *statuses: Status) -> QuerySet[Record]:
    return records.live_of(task, Kind.ACTION).filter(status__in=statuses)


def unsettled(task: Task) -> QuerySet[Record]:
    return records.live_of(task, Kind.ACTION).filter(Q(status__in=IN_FLIGHT) | _DISPUTED)


def permission(task: Task, verb: str, now: datetime) -> Fact | None:
    return permission_for(verb, (records.fact_of(one, {}, now) for one in records.live_of(task, Kind.PERMISSION)))


def waiting_for_people(project_ids: Iterable[int], now: datetime) -> QuerySet[Record]:
    """An unknown outcome still matters once its task has stopped. An approval does not."""
    asking = Q(status=Status.AWAITING_APPROVAL, task__state=TaskState.ACTIVE)
    unknown = Q(status=Status.UNKNOWN) | Q(status=Status.ISSUED, due_at__lte=now)
    found = Record.objects.filter(asking | unknown | _DISPUTED, kind=Kind.ACTION, task__project_id__in=project_ids)
    return found.select_related("task__project").order_by("pk")
