"""Going back to a snapshot: an ordinary handoff, without what the agent has thought since."""

from datetime import datetime

from handoffs.models import Record
from handoffs.reads import records, snapshots
from handoffs.rules import access
from handoffs.rules.kinds import Kind, Status
from handoffs.rules.tokens import MAX_BYTES
from handoffs.writes import clocks, handoffs, reinstating, rows
from handoffs.writes.change import Change, Reply
from handoffs.writes.ledger import write
from handoffs.writes.schemas.runs import HandoffRequest
from handoffs.writes.schemas.snapshots import Recovery

# These become essential, and so must not be able to block the handoff. Earlier ones are shown as any action is.
_MOST_ACTIONS = 10


@write(access.WRITE)
def recover(change: Change, ref: str, given: Recovery) -> Reply:
    """An agent whose clock has run out may ask too, but then only a person's approval lets a run go on."""
    task, person = change.task, change.actor.is_person
    snapshot = snapshots.get_snapshot(task, ref)
    rows.require_live(snapshot)
    change.require_active()
    role, ran_out = snapshots.role_of(snapshot), snapshot.status == Status.EXPIRED

    set_aside = snapshots.reasoning_since(snapshot, change.now)
    recovery = _record(change, snapshot, given.note, role, set_aside)
    with change.as_server():
        for record in set_aside:
            marked = record.fields | {"set_aside_by": recovery.ref}
            rows.amend(change, record, "set_aside", status=Status.CLOSED, fields=marked)
        reinstating.undo_edits(change, snapshot, role)
    if snapshot.status == Status.OPEN or (ran_out and person):
        clocks.release(change, snapshot, change.actor.name)
    asked = HandoffRequest(
        reason=f"Recovery from {snapshot.ref}: {given.note[:500]}", role=role, workspace=given.workspace
    )
    handoff, _ = handoffs.ask(change, asked, force=ran_out and person, for_person=ran_out and not person)
    return Reply(201, handoffs.describe(handoff))


def _record(change: Change, snapshot: Record, note: str, role: str, set_aside: list[Record]) -> Record:
    taken = [
        action.ref
        for action in records.live_of(change.task, Kind.ACTION).filter(fields__has_key="issued_at")
        if _came_out_since(action, snapshot)
    ]
    fields = {"snapshot": snapshot.ref, "set_aside": len(set_aside), "actions": taken[-_MOST_ACTIONS:]}
    if len(snapshot.output) <= MAX_BYTES:
        fields["memory"] = snapshot.output
    roles = [role] if len(change.task.roles) > 1 else []
    earlier = [one for one in records.live_of(change.task, Kind.RECOVERY) if one.roles == roles]
    recovery = rows.new_record(change, Kind.RECOVERY, note, Status.CURRENT, fields=fields, roles=roles)
    rows.insert(change, [recovery], [])
    for old in earlier:
        if change.actor.is_person or not old.protected:
            rows.supersede(change, old, recovery)
    return recovery


def _came_out_since(action: Record, snapshot: Record) -> bool:
    moments = [action.fields["issued_at"], *(receipt["at"] for receipt in action.fields["receipts"])]
    return action.pk > snapshot.pk or max(map(datetime.fromisoformat, moments)) > snapshot.created_at
