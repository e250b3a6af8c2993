"""A conversation starts, is compacted, or its program exits."""

from __future__ import annotations

from handoffs.agents import spool
from handoffs.agents.hooks import runs
from handoffs.agents.hooks.events import Event
from handoffs.agents.hooks.line import Down, Line
from handoffs.client import Problem
from handoffs.client.context import variable


def start(event: Event, line: Line) -> None:
    """Nothing can be held at this moment, so the first prompt tries again."""
    conversation = line.conversation
    if not conversation.task or event.subagent:
        return
    if conversation.run and event.text("source") == "compact":
        conversation.lose_context()
    try:
        # Gemini could not be told, and a run that nobody has briefed would use up the approval.
        if not conversation.run and event.program != "gemini":
            runs.begin(line)
            spool.deliver_all()
    except Down:
        return
    except Problem as problem:
        line.to_person.append(f"Handoffs: {runs.why_not(problem)}")
    # `handoffs start` may have put its briefing into the prompt, which only the next event shows.
    if event.program != "gemini" and (conversation.compacted or not variable("BRIEFING")):
        runs.brief_if_owed(line)


def exit(event: Event, line: Line) -> None:
    if event.text("reason") == "clear":
        line.conversation.claim_terminal()
        return
    line.conversation.note_closed()
    if line.conversation.run:
        runs.leave(line, "pause")
