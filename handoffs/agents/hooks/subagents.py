"""A subagent is waiting work in the handover, from its launch until it returns."""

from __future__ import annotations

import json

from handoffs.agents.hooks.events import Event
from handoffs.agents.hooks.line import Down, Line
from handoffs.client import Problem

_LAUNCHERS = ("Agent", "Task", "invoke_agent", "delegate_to_agent")
_WAIT = "the subagent, which has not returned. Look at what it has done before you launch another"
_LONGEST_ORDER = 300
_MOST_REMEMBERED = 20


def note_launch(event: Event, line: Line) -> None:
    if event.tool in _LAUNCHERS or event.tool.endswith("spawn_agent"):
        from handoffs.rules.secrets import mask

        parts = (event.arguments.get(name) for name in ("description", "prompt", "message", "objective"))
        order = mask(": ".join(part for part in parts if isinstance(part, str) and part))[:_LONGEST_ORDER]
        line.conversation.subagents[event.call] = {"text": f"Subagent launched: {order or event.tool}"}
    # Those that were launched while the server was down, too.
    for call, launch in line.conversation.subagents.items():
        if "ref" not in launch:
            _record(line, call)


def _record(line: Line, call: str) -> None:
    launch = line.conversation.subagents[call]
    try:
        launch["ref"] = line.ask(lambda task: task.add("work", launch["text"], waiting_on=_WAIT))
    except (Down, Problem):
        return


def note_answer(event: Event, line: Line) -> None:
    launch = line.conversation.subagents.get(event.call)
    if launch is None:
        return
    launch["agent"] = _still_at_work(event.payload.get("tool_response"))
    if not launch["agent"] or launch["agent"] in line.conversation.returned:
        close(line, event.call)


def _still_at_work(response: object) -> str:
    """Its id, if the answer only says that it was launched."""
    try:
        report = json.loads(response) if isinstance(response, str) else response
    except ValueError:
        return ""
    if not isinstance(report, dict) or report.get("status") == "completed":
        return ""
    return str(report.get("agentId") or report.get("agent_id") or "")


def subagent_back(event: Event, line: Line) -> None:
    conversation = line.conversation
    if not (conversation.task and event.subagent):
        return
    from handoffs.agents.hooks import unanswered

    unanswered.settle(line, subagent=event.subagent)
    conversation.returned = [*conversation.returned, event.subagent][-_MOST_REMEMBERED:]
    for call, launch in list(conversation.subagents.items()):
        if launch.get("agent") == event.subagent:
            close(line, call)


def close(line: Line, call: str) -> None:
    if ref := line.conversation.subagents.pop(call, {}).get("ref"):
        line.write(f"/records/{ref}/close", {}, outlives=True)
