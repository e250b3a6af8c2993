"""Brings back what stood at a snapshot, and the agent has since closed, replaced or reported on."""

from dataclasses import dataclass, field
from typing import Any

from handoffs.models import Event, Record
from handoffs.reads import records
from handoffs.rules.delegations import DEALT_WITH
from handoffs.rules.kinds import RETIRED, Kind, Status
from handoffs.writes import rows
from handoffs.writes.change import Change

_KINDS = (Kind.HYPOTHESIS, Kind.NEXT_CHECK, Kind.DECISION, Kind.NOTE, Kind.WORK, Kind.DELEGATION)
_UNDONE = ("close", "supersede", "progress")


@dataclass
class _Past:
    """Only the ledger knows these."""

    status: dict[str, str] = field(default_factory=dict)  # the last that was not closed or superseded
    fields: dict[str, Any] = field(default_factory=dict)  # at the snapshot
    edited: set[str] = field(default_factory=set)  # by the agent, since


def undo_edits(change: Change, snapshot: Record, role: str) -> None:
    """Once its later reasoning has been set aside."""
    past = _past(snapshot, role)
    standing = set(change.task.records.filter(live=True).values_list("origin", flat=True))
    edited = records.by_ref(change.task.records.filter(kind__in=_KINDS).defer("output"), past.edited)
    for record in sorted(edited.values(), key=lambda record: record.pk):
        status = past.status[record.ref]
        if record.kind == Kind.DELEGATION:
            # The snapshot may still plan this work, and what the agent made of its result is set aside.
            if status == Status.COMPLETED:
                change.task.counters[DEALT_WITH] -= 1
            rows.amend(change, record, "reinstate", status=status)
        elif record.pk < snapshot.pk and not record.protected and (record.live or record.origin not in standing):
            fields = record.fields
            if record.kind == Kind.WORK and status != Status.DONE:
                fields = past.fields[record.ref]
                status = Status.BLOCKED if fields.get("waiting_on") else Status.OPEN
            rows.amend(change, record, "reinstate", status=status, fields=fields, superseded_by="")


def _past(snapshot: Record, role: str) -> _Past:
    task, past, since = snapshot.task, _Past(), False
    runs = {None, *task.runs.filter(role=role).values_list("key", flat=True)}
    for event in task.events.filter(type__in=("records_added", "record_changed")).order_by("seq").iterator():
        data = event.data
        for ref, columns in [(one["ref"], one) for one in data.get("records", ())] or [(data["ref"], data["set"])]:
            if columns.get("status", Status.CLOSED) not in RETIRED:
                past.status[ref] = columns["status"]
            if not since and "fields" in columns:
                past.fields[ref] = columns["fields"]
            if since and event.actor_kind == Event.By.AGENT and data.get("verb") in _UNDONE and data.get("run") in runs:
                past.edited.add(ref)
            elif event.actor_kind == Event.By.PERSON or data.get("verb") == "reinstate":
                past.edited.discard(ref)
            since = since or ref == snapshot.ref
    return past
