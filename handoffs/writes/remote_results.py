"""How an endpoint's last word ends its delegation. Its words go in the result, and never in the server's problem."""

from contextlib import suppress
from typing import Any

from handoffs.models import Dispatch
from handoffs.rules.kinds import Status
from handoffs.rules.refusals import Invalid, RecordedRefusal
from handoffs.rules.states import TaskState
from handoffs.rules.visible import clip_middle
from handoffs.writes import completions, dispatches, endings
from handoffs.writes.change import Change
from handoffs.writes.schemas.base import MAX_TEXT, parse
from handoffs.writes.schemas.delegations import Completion


def complete(child: Change, dispatch: Dispatch, result: dict[str, Any]) -> None:
    """After the delegation's end, the result is kept as late."""
    try:
        given = parse(Completion, {"outcome": "completed", "result": result})
    except Invalid:
        fail(child, dispatch, "The agent's result is over the limit of 1 MB.")
        return
    if child.task.state == TaskState.DONE:
        # It failed or was answered here, and `take` would drop what the agent has done.
        with dispatches.as_agent(child, dispatch):
            late = completions.keep(child, given, late=True)
        endings.note(child, late=late.ref)
        return
    try:
        with suppress(RecordedRefusal), dispatches.as_agent(child, dispatch):
            completions.take(child, given)
    except Invalid as unfit:
        # A field's name may be the agent's invention, so the server's words only count them.
        problem = f"The agent's result does not fit the type, in {len(unfit.errors)} of its fields."
        _end(child, dispatch, problem, result, faults=unfit.errors)


def fail(child: Change, dispatch: Dispatch, problem: str, said: str = "") -> None:
    if not dispatch.ended:
        _end(child, dispatch, problem, {"reason": clip_middle(said, MAX_TEXT)} if said else {})


def _end(child: Change, dispatch: Dispatch, problem: str, result: dict[str, Any], **fields: Any) -> None:
    if result:
        with dispatches.as_agent(child, dispatch):
            kept = completions.keep(child, Completion(outcome="failed", result=result))
        fields |= {"completion": kept.ref, "summary": kept.text}
    endings.end(child, Status.FAILED, problem, **fields)
