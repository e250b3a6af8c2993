"""A conversation's run: begun from the approved handoff, briefed, and left."""

from __future__ import annotations

from contextlib import suppress

from handoffs.agents.hooks import unanswered
from handoffs.agents.hooks.line import Down, Line
from handoffs.client import Problem, Task, briefing, conversations, terminals
from handoffs.client.context import variable
from handoffs.client.routes import new_key, segment
from handoffs.client.workspace import read_workspace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handoffs.client.transport import Json

_FRESH = "This conversation is a run of a Handoffs task. Its handover follows.\n"
_COMPACTED = "The conversation was compacted. This is the task's current handover; it outranks the summary.\n"


def begin(line: Line) -> None:
    """Raises `Down`, or the refusal that keeps a run from starting."""
    conversation = line.conversation
    try:
        started = _start(line)
    except Problem as problem:
        if problem.code != "run_live" or not _end_orphans(line):
            raise
        started = _start(line)
    conversation.run, conversation.may_take_over, conversation.owes_handover = started["run"], False, False
    conversation.untold.insert(0, _FRESH + briefing(started))
    # At once: the approval is used up, and the program may kill this hook.
    conversation.save()
    line.to_person.append(f"Handoffs: this run of {conversation.task} starts from handoff {started['number']}.")


def _start(line: Line) -> Json:
    conversation, key = line.conversation, new_key()
    fields = {"role": conversation.role or None, "takeover": conversation.may_take_over}
    return line.ask(lambda task: task.start_run(key=key, workspace=_workspace(line, task), **fields))


def _end_orphans(line: Line) -> bool:
    """The live runs that a conversation on this machine began, if its program is gone."""
    live = {run["run"]: run for run in line.ask(lambda task: list(task.items("/runs", unended=True)))}
    owners = [other for other in conversations.every() if other.run in live]
    tended = {other.run for other in owners if not terminals.is_gone(other.terminal)}
    orphaned = [other for other in owners if other.run not in tended]
    for other in orphaned:
        leave(Line(other), "end", reason="Its program is gone, and never signed off.")
        other.save()
    return bool(orphaned)


def brief_if_owed(line: Line, prompt: str = "") -> None:
    """After a compaction, or for a run that `handoffs start` began."""
    conversation = line.conversation
    if not conversation.owes_handover:
        return
    try:
        text = _current(line) if conversation.compacted else _approved(line, prompt)
    except Down:
        return
    except Problem as problem:
        text = f"The handover of the Handoffs task {conversation.task} cannot be given. {problem.detail}"
        line.to_person.append(text)
    conversation.owes_handover = False
    conversation.untold[:0] = [text] if text else []


def _current(line: Line) -> str:
    return _COMPACTED + str(line.ask(lambda task: task.handover(line.conversation.role or None))["text"])


def _approved(line: Line, prompt: str) -> str:
    if given := variable("BRIEFING"):
        return "" if given in prompt else _FRESH + given
    run = line.ask(lambda task: task.get_run())
    text: str = line.ask(lambda task: task.get(f"/handoffs/{run['handoff']}"))["text"]
    return "" if run["state"] == "ended" or text.strip() in prompt else _FRESH + text


def leave(line: Line, how: str, **fields: object) -> None:
    """`how` is end or pause. Either saves the workspace for the next handoff."""
    unanswered.settle(line, everything=True)
    workspace: Json = {}
    with suppress(Down, Problem):
        workspace = line.ask(lambda task: _workspace(line, task, with_patch=True))
    line.write(f"/runs/{segment(line.conversation.run)}/{how}", fields | {"workspace": workspace or None})


def _workspace(line: Line, task: Task, *, with_patch: bool = False) -> Json:
    return read_workspace(line.conversation.root, task, warn=line.to_person.append, with_patch=with_patch)


def why_not(problem: Problem) -> str:
    """A refusal to start, for whoever sits at the agent's terminal."""
    if problem.code == "needs_review":
        return f"Handoff {problem.extra['number']} waits for a person's review: {problem.extra['url']}"
    if problem.code == "run_live":
        return "Another conversation's run of this task is live. Close it, or end that run with `/handoffs takeover`."
    return f"{problem.detail} `/handoffs off` goes on without the task."
