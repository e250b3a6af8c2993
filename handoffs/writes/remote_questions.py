"""An endpoint's request for input, as a question in the child. It has no default, so silence sends nothing."""

from django.db.models import QuerySet

from handoffs.models import Dispatch, Record
from handoffs.outbound.a2a import RemoteTask
from handoffs.rules.kinds import Kind, Status, slot_of
from handoffs.rules.times import stamp
from handoffs.rules.visible import clip_middle
from handoffs.writes import dispatches, rows
from handoffs.writes.change import Change
from handoffs.writes.schemas.base import MAX_TEXT

_SLOT = slot_of(Kind.QUESTION, "remote")


def is_known(dispatch: Dispatch, task: RemoteTask) -> bool:
    """The SDK takes the question off a task that has its answer, and may leave the state as it was for a while."""
    if not dispatch.asked:
        return False
    message_id, timestamp = _marks(task)
    return bool(message_id == dispatch.asked[0] if message_id else timestamp == dispatch.asked[1])


def ask(child: Change, dispatch: Dispatch, task: RemoteTask) -> None:
    withdraw(child, dispatch)
    text = clip_middle(task.words, MAX_TEXT) or "It needs more input, and did not say what."
    due = child.task.deadline or child.now
    fields = {"deadline": stamp(due)}
    with dispatches.as_agent(child, dispatch):
        question = rows.new_record(child, Kind.QUESTION, text, Status.OPEN, fields=fields, due_at=due, slot=_SLOT)
        rows.insert(child, [question], [])
    dispatch.question, dispatch.asked = question.ref, _marks(task)


def answer_to(child: Change, dispatch: Dispatch) -> str | None:
    answered = _standing(child, dispatch).filter(status=Status.ANSWERED).first()
    return str(answered.fields["answer"]) if answered else None


def withdraw(child: Change, dispatch: Dispatch) -> None:
    """Nobody waits for the answer any more."""
    if dispatch.question:
        for question in _standing(child, dispatch).filter(status=Status.OPEN):
            rows.amend(child, question, "close", status=Status.CLOSED)
    dispatch.question, dispatch.asked = "", []


def _standing(child: Change, dispatch: Dispatch) -> QuerySet[Record]:
    """A person's rewording keeps the slot and the origin."""
    return child.task.records.filter(live=True, slot=_SLOT, origin=dispatch.question)


def _marks(task: RemoteTask) -> list[str]:
    return [task.status.message.message_id if task.status.message else "", task.status.timestamp or ""]
