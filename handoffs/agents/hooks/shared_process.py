"""Codex runs the conversations of all its terminals in one background process, and never says which is whose."""

from __future__ import annotations

import time
from math import inf

from handoffs.agents.hooks import neighbours
from handoffs.agents.hooks.events import Blocked
from handoffs.client import terminals
from handoffs.client.conversations import Conversation

STALE_VARIABLE = (
    "Handoffs: this conversation is not bound. HANDOFFS_TASK is that of the terminal which started Codex's background "
    "process. Type `$handoffs TASK`, or start Codex with --no-daemon."
)
UNBOUND_FORK = "Handoffs: a fork starts unbound, so no task's rules guard it. To bind it, type `$handoffs TASK`."


def has_own_variables(conversation: Conversation) -> bool:
    """The process keeps those of the terminal that started it, for days. They are for its first conversation."""
    if not (conversation.shares_process and terminals.serves_terminals(conversation.terminal)):
        return True
    programs = [program for _, program in terminals.ancestors() if program.startswith("codex")]
    return len(programs) > 1 and not _others_in_process(conversation)


def open_before(conversation: Conversation) -> list[Conversation]:
    """Those that were open in this folder at the clear or fork, which hooks hear of only at the next prompt."""
    cleared_at = _made_at(conversation.session)
    return [
        other
        for other in _others_in_process(conversation)
        if other.began_in == conversation.began_in and other.prompted_at <= cleared_at < (other.closed_at or inf)
    ]


def maybe_resumed(conversation: Conversation) -> list[Conversation]:
    """The folder's last one, if it has closed. Hooks hear nothing of a resume or a clear that no prompt follows."""
    others = neighbours.besides(conversation)
    here = [other for other in others if other.shares_process and other.began_in == conversation.began_in]
    last = sorted(here, key=lambda other: other.prompted_at)[-1:]
    return [other for other in last if not neighbours.is_attended(other)]


def named_as_cleared(conversation: Conversation, task: str) -> Conversation | None:
    on_task = [other for other in _candidates(conversation) if other.task == task]
    return on_task[0] if len(on_task) == 1 else None


def ask_which_was_cleared(conversation: Conversation, words: str) -> None:
    """A guess could end another terminal's run, and silence would drop the task's rules."""
    tasks = sorted({other.task for other in _candidates(conversation) if other.task})
    if not tasks or words in conversation.held:
        conversation.maybe_cleared, conversation.held = [], []
        return
    conversation.held.append(words)
    choices = " or ".join(f"`$handoffs {task}`" for task in tasks)
    raise Blocked(
        f"Handoffs: Codex does not say which conversation you cleared, so your prompt is held.\n"
        f"Type {choices} to go on with the task. To go on without one, type `$handoffs off`."
    )


def _candidates(conversation: Conversation) -> list[Conversation]:
    return list(filter(None, map(Conversation.load, conversation.maybe_cleared)))


def _others_in_process(conversation: Conversation) -> list[Conversation]:
    return [other for other in neighbours.besides(conversation) if other.terminal == conversation.terminal]


def _made_at(session: str) -> float:
    """A version 7 UUID begins with its time, in milliseconds."""
    from uuid import UUID  # slow to load, and every prompt's hook imports this module

    try:
        made = UUID(session)
    except ValueError:
        return time.time()
    return (made.int >> 80) / 1000 if made.version == 7 else time.time()
