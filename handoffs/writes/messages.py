"""What a person says to a task. Only a plain order to stop acts by itself."""

from handoffs.reads import progress, records
from handoffs.rules import access
from handoffs.rules.intents import Intent, intent_of
from handoffs.rules.kinds import Kind, Status
from handoffs.rules.states import TaskState
from handoffs.writes import rows, tasks
from handoffs.writes.change import Change, Reply
from handoffs.writes.ledger import write
from handoffs.writes.schemas.records import Wording

_REPLIES = {
    Intent.CHANGE: "Noted. It is not in force until a buyer confirms the revision.",
    Intent.UNCLEAR: "Nothing has changed. This waits for a person to say what it means.",
}


@write(access.MESSAGE)
def send(change: Change, message: Wording) -> Reply:
    intent = intent_of(message.text)
    if intent == Intent.STATUS:
        return Reply(201, {"intent": intent, "reply": progress.summary(change.task, change.now)})
    if intent == Intent.STOP:
        return Reply(201, {"intent": intent, "reply": _stop(change, message.text)})
    return _leave_request(change, message.text, intent)


@write(access.MESSAGE)
def ask_for_changes(change: Change, message: Wording) -> Reply:
    """From a form that asks for a change, so the words need no reading."""
    return _leave_request(change, message.text, Intent.CHANGE)


def _stop(change: Change, words: str) -> str:
    if change.task.state != TaskState.ACTIVE:
        return f"The task was already {'stopped' if change.task.state == TaskState.STOPPED else 'finished'}."
    tasks.halt(change, TaskState.STOPPED, "task_stopped", words)
    return "The task is stopped. A buyer can resume it."


def _leave_request(change: Change, text: str, intent: Intent) -> Reply:
    """The same words sent twice leave one request."""
    request = records.live_of(change.task, Kind.REQUEST).filter(text=text, author=change.actor.name).first()
    if request is None:
        request = rows.new_record(change, Kind.REQUEST, text, Status.OPEN, fields={"intent": intent})
        rows.insert(change, [request], [])
    body = {"intent": intent, "reply": _REPLIES[intent], "ref": request.ref, "url": records.revision_url(request)}
    return Reply(201, body)
