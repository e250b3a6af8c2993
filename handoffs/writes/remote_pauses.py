"""When an endpoint is next called about a delegation: soon at first, then ever more rarely."""

from datetime import datetime, timedelta

from handoffs.models import Dispatch
from handoffs.models.endpoints import Stage
from handoffs.writes import remote_questions
from handoffs.writes.change import Change

_FIRST_PAUSE, _LONGEST_PAUSE = 0.1, 30.0
_FIRST_CANCEL_PAUSE, _LONGEST_CANCEL_PAUSE = 1.0, 120.0
_LAST_LOOK = timedelta(seconds=1)


def next_turn(child: Change, dispatch: Dispatch) -> datetime:
    growth = min(dispatch.tries - 1, 30)
    if dispatch.ended:
        return child.now + timedelta(seconds=min(_FIRST_CANCEL_PAUSE * 2**growth, _LONGEST_CANCEL_PAUSE))
    # An answer that was given during this turn's call.
    if dispatch.stage == Stage.ASKING and not dispatch.failures and remote_questions.answer_to(child, dispatch):
        return child.now
    later = child.now + timedelta(seconds=min(_FIRST_PAUSE * 1.5**growth, _LONGEST_PAUSE))
    # A long pause must not make late a result that was in time.
    last = (child.task.deadline or later) - _LAST_LOOK
    return min(later, last) if last > child.now else later
