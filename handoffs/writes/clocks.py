"""A snapshot's clock, which counts the task's steps and so outlasts the run."""

from handoffs.models import Handoff, Record
from handoffs.reads import records
from handoffs.rules.kinds import Kind, Status
from handoffs.writes import rows
from handoffs.writes.change import Change


def steps_taken(change: Change) -> int:
    return int(change.task.spent.get("steps", 0))


def tick(change: Change) -> None:
    if change.task.clock_due is None or steps_taken(change) < change.task.clock_due:
        return
    with change.as_server():
        for snapshot in _with_status(change, Status.OPEN):
            if _due(snapshot) <= steps_taken(change):
                rows.amend(change, snapshot, "run_out", status=Status.EXPIRED)
    take_stock(change)


def release(change: Change, snapshot: Record, by: str) -> None:
    rows.amend(change, snapshot, "release", status=Status.RELEASED, fields=snapshot.fields | {"released_by": by})
    take_stock(change)


def stop_for(change: Change, action: Record) -> None:
    """On its confirmed receipt. Once a clock has run out, only a person's receipt stops it."""
    if change.task.clock_due is None and not change.task.clock_out:
        return
    for snapshot in _with_status(change, Status.OPEN, *([Status.EXPIRED] if change.actor.is_person else [])):
        if snapshot.fields.get("action", "").strip() == action.fields["key"].strip():
            release(change, snapshot, change.actor.name)


def release_recovered(change: Change, handoff: Handoff) -> list[str]:
    """As a run starts from a recovery that a person approved. Returns the snapshots' refs."""
    if not (change.task.clock_out and handoff.approved_by):
        return []
    cited = {entry.fact.fields["snapshot"] for entry in handoff.frozen.shown if entry.fact.kind == Kind.RECOVERY}
    recovered = [snapshot for snapshot in _with_status(change, Status.EXPIRED) if snapshot.ref in cited]
    with change.as_server():
        for snapshot in recovered:
            release(change, snapshot, handoff.approved_by)
    return [snapshot.ref for snapshot in recovered]


def take_stock(change: Change) -> None:
    """Keeps on the task what spares each step and action from reading the snapshots."""
    task, clocks = change.task, _with_status(change, Status.OPEN, Status.EXPIRED)
    task.clock_due = min((_due(snapshot) for snapshot in clocks if snapshot.status == Status.OPEN), default=None)
    out = any(snapshot.status == Status.EXPIRED for snapshot in clocks)
    change.passes_down |= out != task.clock_out
    task.clock_out = out


def _with_status(change: Change, *statuses: Status) -> list[Record]:
    return list(records.live_of(change.task, Kind.SNAPSHOT).filter(status__in=statuses))


def _due(snapshot: Record) -> int:
    return int(snapshot.fields["steps_before"] + snapshot.fields["max_steps"])
