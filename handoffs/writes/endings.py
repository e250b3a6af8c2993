"""How a task stops or finishes, and with it the delegation that it answers and those that it made."""

from typing import Any

from handoffs.models import Record
from handoffs.reads import actions, records, trees
from handoffs.rules.delegations import Sending
from handoffs.rules.kinds import Kind, Status
from handoffs.rules.states import TaskState
from handoffs.writes import dispatches, leases, rows
from handoffs.writes.change import Change

_WHY_IT_ENDED: dict[str, str] = {
    Status.COMPLETED: "The work was completed.",
    Status.FAILED: "The work has failed.",
    Status.EXPIRED: "Its deadline has passed.",
    Status.CANCELLED: "The delegation was cancelled.",
}


def stop(change: Change, reason: str) -> None:
    if change.task.parent_id:
        end(change, Status.CANCELLED, "A person stopped the delegate's task.", reason=reason)
    else:
        halt(change, TaskState.STOPPED, reason)


def end(child: Change, status: str, problem: str = "", *, reason: str = "", **fields: Any) -> None:
    """Ends an open delegation, for good. `problem` is in the server's words, and the parent's run reads it."""
    _end(child, delegation_of(child), status, problem, reason, **fields)


def expire(child: Change, delegation: Record) -> None:
    unanswered = delegation.fields.get("sending") == Sending.INPUT_REQUIRED
    _end(child, delegation, Status.EXPIRED, "The delegate asked a question, and nobody answered." if unanswered else "")


def _end(child: Change, delegation: Record, status: str, problem: str = "", reason: str = "", **fields: Any) -> None:
    ended = delegation.fields | fields | {"outcome": status}
    if status != Status.COMPLETED and (taken := actions.count_taken(child.task)):
        ended["actions_taken"] = taken
    if child.task.remote and dispatches.may_be_on_its_way(child.task):
        ended["sending"] = Sending.UNKNOWN
    rows.amend(child.above()[-1], delegation, "end", status=status, problem=problem[:200], fields=ended)
    answered = status in (Status.COMPLETED, Status.FAILED)
    child.task.result_waits = False
    halt(child, TaskState.DONE if answered else TaskState.STOPPED, reason or problem or _WHY_IT_ENDED[status])
    if child.task.remote:
        dispatches.wind_up(child)


def note(child: Change, **fields: Any) -> None:
    """Sets fields of the delegation in the parent."""
    delegation = delegation_of(child)
    if delegation.fields | fields != delegation.fields:
        parent = child.above()[-1]
        news = set(parent.news)
        rows.amend(parent, delegation, "report", fields=delegation.fields | fields)
        # That the sending is going as it should is no reason to start a run.
        if not (fields.get("late") or fields.get("not_told") or fields.get("sending") == Sending.UNKNOWN):
            parent.news = news


def halt(change: Change, state: TaskState, reason: str) -> None:
    stopped = state == TaskState.STOPPED
    if change.task.state != state:
        change.set_task("task_stopped" if stopped else "task_finished", {"state": state}, reason=reason)
    for run in change.task.runs.filter(ended_at=None) if change.task.runs_started else ():
        leases.end(change, run, reason or f"The task was {'stopped' if stopped else 'finished'}.", by_stop=stopped)
    for child in map(change.on, trees.open_children(change.task)):
        if child.task.is_overdue(change.now):
            end(child, Status.EXPIRED)
        elif child.task.state == TaskState.ACTIVE:
            end(child, Status.CANCELLED, f"The task that delegated it {'was stopped' if stopped else 'has ended'}.")


def take_stock(change: Change) -> None:
    """Once every child has ended, what to do with their work is a decision. Nothing finishes the parent for it."""
    if Kind.DELEGATION in change.touched:
        live = records.live_of(change.task, Kind.DELEGATION)
        change.task.decision_waits = not live.filter(status=Status.OPEN).exists() and live.exists()


def delegation_of(child: Change) -> Record:
    return child.above()[-1].task.records.defer("output").get(ref=child.task.delegation)
