"""A task's revisions: who asked, where and when, and what each superseded."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import QuerySet

from handoffs.models import Event, Record, Task
from handoffs.reads import records


@dataclass(frozen=True)
class Edit:
    """With no `old` a requirement was added or confirmed; with no `new` it was removed."""

    old: Record | None
    new: Record | None


@dataclass(frozen=True)
class Revision:
    number: int
    by: str
    at: datetime
    source: str
    message: Record | None
    edits: list[Edit]
    settings: dict[str, tuple[Any, Any]]  # the budget, agreed check or roles, before and after
    invalidated: list[str]


def events_of(task: Task) -> QuerySet[Event]:
    return task.events.filter(type="revised").order_by("seq")


def described(task: Task, events: Sequence[Event]) -> list[Revision]:
    named = [ref for event in events for pair in [*event.data["edits"], [event.data["message"]]] for ref in pair]
    found = records.by_ref(task.records.defer("output"), filter(None, named))
    return [
        Revision(
            number=event.data["task"]["revision"],
            by=event.actor,
            at=event.at,
            source=event.data["source"],
            message=found.get(event.data["message"]),
            edits=[Edit(found.get(old), found.get(new)) for old, new in event.data["edits"]],
            settings={name: (was, event.data["task"][name]) for name, was in event.data["was"].items()},
            invalidated=event.data["invalidated"],
        )
        for event in events
    ]
