"""Which kinds of row the people's part of the inbox can have, found in one query.

Every page counts those rows, and most kinds have none. Building a kind's own query costs far more than running it.
"""

from datetime import datetime
from enum import StrEnum, auto
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet

from handoffs.models import Alarm, Handoff, Project, Record, Run, Task
from handoffs.reads import stalls
from handoffs.rules.kinds import Kind, Status
from handoffs.rules.states import HandoffStatus, TaskState

# Active tasks that have had a handoff, with no run and no review in hand.
IDLE = (
    Q(state=TaskState.ACTIVE, counters__has_key="handoff"),
    ~Exists(Handoff.objects.filter(task=OuterRef("pk"), status=HandoffStatus.PENDING)),
    ~Exists(Run.objects.filter(task=OuterRef("pk"), ended_at=None)),
)


class Waiting(StrEnum):
    APPROVAL = auto()
    RENEWAL = auto()
    ALARM = auto()
    SILENCE = auto()
    QUESTION = auto()
    ACTION = auto()
    REQUEST = auto()
    RESULT = auto()
    DECISION = auto()
    STEP_CLOCK = auto()
    NEXT_RUN = auto()
    QUIET_RUN = auto()


def _on_a_task(rows: QuerySet[Any]) -> Exists:
    return Exists(rows.filter(task__project=OuterRef("pk")))


def _a_task(*conditions: object, **fields: object) -> Exists:
    return Exists(Task.objects.filter(*conditions, project=OuterRef("pk"), **fields))


# Each may hold when its kind has no row, but must hold when it has one. `inbox.py` decides what is a row.
_SIGNS = {
    Waiting.APPROVAL: _on_a_task(Handoff.objects.filter(status=HandoffStatus.PENDING)),
    Waiting.RENEWAL: _on_a_task(Handoff.objects.filter(status=HandoffStatus.STALE, task__jobs__isnull=False)),
    Waiting.ALARM: _on_a_task(Alarm.objects.filter(closed_at=None)),
    Waiting.QUESTION: _on_a_task(Record.objects.filter(kind=Kind.QUESTION, status=Status.OPEN)),
    Waiting.ACTION: _on_a_task(Record.objects.filter(kind=Kind.ACTION)),
    Waiting.REQUEST: _on_a_task(Record.objects.filter(kind=Kind.REQUEST, status=Status.OPEN)),
    Waiting.RESULT: _a_task(result_waits=True),
    Waiting.DECISION: _a_task(decision_waits=True),
    Waiting.STEP_CLOCK: _a_task(clock_out=True),
    Waiting.NEXT_RUN: _a_task(*IDLE),
    Waiting.QUIET_RUN: _on_a_task(Run.objects.filter(ended_at=None)),
}
_BY_PROJECT = Project.objects.annotate(**{kind.value: sign for kind, sign in _SIGNS.items()})


def possible_in(projects: list[int], now: datetime) -> set[Waiting]:
    # In any project: the sweep keeps them few, and SQLite would otherwise go through every run.
    silence = {Waiting.SILENCE.value: Exists(stalls.maybe_silent(now))}
    rows = _BY_PROJECT.filter(pk__in=projects).annotate(**silence).values(*Waiting)
    return {kind for row in rows for kind in Waiting if row[kind]}
