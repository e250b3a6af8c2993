"""What one call to an endpoint has shown, written down with the time of the next."""

from typing import NamedTuple

from handoffs.models import Dispatch, Job
from handoffs.models.endpoints import Stage
from handoffs.outbound.a2a import FINAL, Content, RemoteTask, State
from handoffs.outbound.failures import CallFailed, NoSuchTask, NotSent, Rejected, TooLarge
from handoffs.outbound.parts import result_of
from handoffs.reads import remote_terms
from handoffs.rules import access
from handoffs.rules.delegations import Sending
from handoffs.rules.states import TaskState
from handoffs.rules.visible import clip_middle
from handoffs.writes import dispatches, endings, remote_pauses, remote_questions, remote_results
from handoffs.writes.change import Change, Reply
from handoffs.writes.ledger import write

MOST_CANCEL_TRIES = 10
# One lost poll is no news, and would make the parent's handoff stale.
_QUIET_FAILURES = 2
_MOST_UNTOLD, _LONGEST_UNTOLD = 20, 400
_FAILURES: dict[str, str] = {
    State.FAILED: "The agent reported a failure.",
    State.REJECTED: "The agent declined the work.",
    State.CANCELED: "The work was cancelled at the agent's end.",
    State.AUTH_REQUIRED: "The agent asked for a credential, and Handoffs passes none on.",
}


class Unheard(NamedTuple):
    """A task that finished before its answer came."""

    task: RemoteTask


class Sought(NamedTuple):
    """Empty if the endpoint listed no such work."""

    remote_id: str


Outcome = RemoteTask | Content | Unheard | Sought | CallFailed


@write(access.WRITE)
def record(child: Change, outcome: Outcome, *, sent: bool) -> Reply:
    dispatch = dispatches.under_way(child.task)
    if dispatch is None:
        return Reply(200, {})
    dispatch.failures = dispatch.failures + 1 if isinstance(outcome, CallFailed) else 0
    if dispatch.ended:
        remote_questions.withdraw(child, dispatch)
    match outcome:
        case RemoteTask():
            _observe(child, dispatch, outcome, delivered=sent)
        case Unheard(task):
            dispatch.telling = dispatch.told
            _observe(child, dispatch, task, delivered=False)
        case Content():
            _arrived(child, dispatch)
            # Instead of a task it is the result. In reply to an answer it is only a remark.
            if not dispatch.remote_id:
                _close(child, dispatch, "finished")
                remote_results.complete(child, dispatch, result_of([outcome.parts or []]))
        case CallFailed() if sent:
            _send_failed(child, dispatch, outcome)
        case CallFailed():
            _look_failed(child, dispatch, outcome)
        case Sought(remote_id) if dispatch.stage == Stage.SENDING and remote_id:
            dispatch.remote_id = remote_id
            _arrived(child, dispatch)
        case Sought() if dispatch.stage == Stage.SENDING:
            _show(child, Sending.UNKNOWN, "The agent lists no such work, which does not prove that it has none.")
    # A delegation that this turn has ended is already wound up.
    if dispatch.stage != Stage.DONE and (dispatch.ended or child.task.state == TaskState.ACTIVE):
        _go_on(child, dispatch)
    return Reply(200, {})


def _observe(child: Change, dispatch: Dispatch, task: RemoteTask, *, delivered: bool) -> None:
    state, dispatch.remote_id = task.status.state, task.id
    still_asks = state == State.INPUT_REQUIRED and remote_questions.is_known(dispatch, task)
    if still_asks and not delivered:
        if dispatch.stage == Stage.ANSWERING:
            _show(child, Sending.UNKNOWN, "The answer may not have reached the agent. It is not sent again.")
        else:
            _show(child, Sending.INPUT_REQUIRED if dispatch.stage == Stage.ASKING else Sending.SENT)
        return
    if state == State.INPUT_REQUIRED and not still_asks and not dispatch.ended:
        dispatch.told = dispatch.telling
        remote_questions.ask(child, dispatch, task)
        _enter(dispatch, Stage.ASKING)
        _show(child, Sending.INPUT_REQUIRED)
        return
    _arrived(child, dispatch)
    if not still_asks:
        remote_questions.withdraw(child, dispatch)
    if state in FINAL:
        _close(child, dispatch, "cancelled" if state == State.CANCELED else "finished")
    if state == State.COMPLETED:
        remote_results.complete(child, dispatch, task.result)
    elif state in _FAILURES:
        _fail(child, dispatch, _FAILURES[state], task.words)


def _arrived(child: Change, dispatch: Dispatch) -> None:
    dispatch.told = dispatch.telling
    _enter(dispatch, Stage.WORKING)
    _show(child, Sending.SENT)


def _send_failed(child: Change, dispatch: Dispatch, failure: CallFailed) -> None:
    if dispatch.stage not in (Stage.SENDING, Stage.ANSWERING):
        # Another turn has found meanwhile that the message arrived.
        return
    if not isinstance(failure, NotSent | Rejected):
        # The next turn may well find it, and the first that does not says so.
        dispatch.tries = 0
        return
    first, dispatch.telling = dispatch.stage == Stage.SENDING, dispatch.told
    dispatch.stage = Stage.WAITING if first else Stage.ASKING
    _show(child, Sending.WAITING if first else Sending.INPUT_REQUIRED, str(failure))
    if first and dispatch.ended:
        dispatches.finish(dispatch)
    elif isinstance(failure, Rejected):
        _fail(child, dispatch, f"The endpoint refused the {'work' if first else 'answer'}. {failure}", failure.said)


def _look_failed(child: Change, dispatch: Dispatch, failure: CallFailed) -> None:
    if isinstance(failure, TooLarge) and dispatch.remote_id:
        _fail(child, dispatch, "The agent's reply is over the limit of 5 MB.")
    elif dispatch.stage in (Stage.SENDING, Stage.ANSWERING):
        _show(child, Sending.UNKNOWN, str(failure))
    elif isinstance(failure, NoSuchTask):
        _show(child, Sending.UNKNOWN, "The agent no longer knows this work, and may have done it.")
    elif dispatch.failures > _QUIET_FAILURES:
        endings.note(child, sending_problem=str(failure))


def _fail(child: Change, dispatch: Dispatch, problem: str, said: str = "") -> None:
    """Saved first, because ending the delegation reads it to see what is left to cancel."""
    dispatch.save()
    remote_results.fail(child, dispatch, problem, said)


def _close(child: Change, dispatch: Dispatch, how: str) -> None:
    _show_untold(child, dispatch)
    if dispatch.ended:
        endings.note(child, remote_end=how)
    dispatches.finish(dispatch)


def _go_on(child: Change, dispatch: Dispatch) -> None:
    dispatch.tries += 1
    if dispatch.ended and dispatch.tries >= MOST_CANCEL_TRIES:
        _close(child, dispatch, "unconfirmed")
        return
    dispatch.save()
    _show_untold(child, dispatch)
    child.schedule(Job.A2A, "", remote_pauses.next_turn(child, dispatch))


def _enter(dispatch: Dispatch, stage: Stage) -> None:
    if dispatch.stage != stage:
        dispatch.stage, dispatch.tries = stage, 0


def _show(child: Change, sending: Sending, problem: str = "") -> None:
    endings.note(child, sending=sending, sending_problem=problem)


def _show_untold(child: Change, dispatch: Dispatch) -> None:
    if dispatch.stage != Stage.WAITING:
        # Until the first message is known to have arrived, `sending` says that none of it may have.
        untold = remote_terms.untold(child.task, dispatch.told or dispatch.telling)
        endings.note(child, not_told=[clip_middle(term, _LONGEST_UNTOLD) for term in untold[:_MOST_UNTOLD]])
