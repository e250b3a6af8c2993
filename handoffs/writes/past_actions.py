"""Actions that a transcript shows were taken. Nobody here allowed them, and they allow nothing."""

from collections.abc import Mapping, Sequence
from typing import Any

from handoffs.models import Record, Run
from handoffs.rules.kinds import Kind, Status, slot_of
from handoffs.rules.times import stamp
from handoffs.writes import rows
from handoffs.writes.change import Change
from handoffs.writes.schemas.transcripts import PastAction


def take_in(change: Change, run: Run, actions: Sequence[PastAction], held: Mapping[str, Record]) -> dict[str, Record]:
    """Returns the new ones by key. One that was unknown is settled if the transcript has since grown its receipt."""
    new: dict[str, Record] = {}
    for action in actions:
        known = held.get(action.key)
        if known is None and action.key not in new:
            new[action.key] = _record(change, run, action)
        elif known and known.kind == Kind.ACTION and known.status == Status.UNKNOWN and _settles(action, known):
            rows.amend(change, known, "receipt", status=action.outcome, fields=known.fields | _outcome(change, action))
    if new:
        rows.insert(change, list(new.values()), [])
    return new


def _settles(action: PastAction, known: Record) -> bool:
    """Calling it failed would allow a repeat, and for that an agent must cite a check."""
    return action.outcome == "confirmed" and known.fields["attempt"] == 1


def _record(change: Change, run: Run, action: PastAction) -> Record:
    key = f"run{run.number}-{action.key}"
    fields = action.model_dump(include={"verb", "target", "check"}) | {
        "key": key,
        "attempt": 1,
        "run": run.key,
        "issued_at": action.at or stamp(change.now),
        "checks_before": change.task.counters.get(Kind.CHECK, 0),
    }
    record = rows.new_record(
        change,
        Kind.ACTION,
        action.text,
        action.outcome,
        fields=fields | _outcome(change, action),
        slot=slot_of(Kind.ACTION, key),
        imported=True,
    )
    record.by_person = False
    return record


def _outcome(change: Change, action: PastAction) -> dict[str, Any]:
    if action.outcome == "unknown":
        return {"outcome": None, "receipts": [], "last_seen": action.receipt}
    receipt = {"outcome": action.outcome, "text": action.receipt, "by": "the transcript", "by_person": False}
    return {"outcome": action.outcome, "receipts": [receipt | {"at": stamp(change.now)}], "last_seen": None}
