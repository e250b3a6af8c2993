"""An agent's working state before a risky step, kept where it cannot change it."""

from handoffs.models import LaterMemory
from handoffs.reads import snapshots
from handoffs.rules import access
from handoffs.rules.kinds import Kind, Status
from handoffs.rules.line_parts import AGENT_TEXT_LIMIT
from handoffs.rules.refusals import Refusal
from handoffs.rules.snapshots import drift
from handoffs.writes import clocks, rows
from handoffs.writes.change import Change, Reply
from handoffs.writes.ledger import write
from handoffs.writes.schemas.snapshots import MemoryNow, NewSnapshot


@write(access.TAKE_SNAPSHOT)
def store(change: Change, new: NewSnapshot) -> Reply:
    """The whole text is the record's output, so that no handover loads it."""
    fields = new.model_dump(exclude={"text"}, exclude_none=True) | {"steps_before": clocks.steps_taken(change)}
    if change.run:
        fields["role"] = change.run.role
    start = new.text if len(new.text) <= AGENT_TEXT_LIMIT else f"{new.text[: AGENT_TEXT_LIMIT - 1]}…"
    status = Status.OPEN if new.max_steps else Status.CURRENT
    snapshot = rows.new_record(change, Kind.SNAPSHOT, start, status, fields=fields, output=new.text)
    rows.insert(change, [snapshot], [])
    if new.max_steps:
        clocks.take_stock(change)
    return Reply(201, {"ref": snapshot.ref})


@write(access.WRITE)
def release(change: Change, ref: str) -> Reply:
    snapshot = snapshots.get_snapshot(change.task, ref)
    if snapshot.status == Status.EXPIRED and not change.actor.is_person:
        detail = f"The clock of {snapshot.ref} has run out, so only a person can release it. They have been told."
        raise Refusal("forbidden", detail)
    if snapshot.status in (Status.OPEN, Status.EXPIRED):
        clocks.release(change, snapshot, change.actor.name)
    return Reply(200, {"ref": snapshot.ref, "status": snapshot.status})


@write(access.WRITE)
def diff(change: Change, ref: str, memory: MemoryNow) -> Reply:
    snapshot = snapshots.get_snapshot(change.task, ref)
    if not change.actor.is_person:
        kept = {"text": memory.text, "author": change.actor.name, "at": change.now}
        LaterMemory.objects.update_or_create(snapshot=snapshot, defaults=kept)
    since = list(snapshots.written_since(snapshot).values_list("ref", flat=True))
    return Reply(200, drift(snapshot.output, memory.text)._asdict() | {"records": since})
