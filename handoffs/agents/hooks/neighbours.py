"""The other conversations on this machine: who is still at work, what they left, and whose shell started this one."""

from __future__ import annotations

from handoffs.client import conversations, terminals
from handoffs.client.conversations import Conversation


def besides(conversation: Conversation) -> list[Conversation]:
    return [other for other in conversations.every() if other.session != conversation.session]


def on_task_of(conversation: Conversation) -> list[Conversation]:
    return [other for other in besides(conversation) if other.task == conversation.task and not other.host]


def is_attended(other: Conversation) -> bool:
    """Its program is running, and has not turned to another conversation."""
    if terminals.is_gone(other.terminal):
        return False
    if other.shares_process:
        return not other.closed_at
    return conversations.session_in(other.terminal) in ("", other.session)


def adopt_held_prompts(conversation: Conversation) -> None:
    """A program with no keyboard exits when its prompt is held."""
    for other in on_task_of(conversation):
        if other.held and not is_attended(other):
            conversation.held = list(dict.fromkeys([*other.held, *conversation.held]))
            other.held = []
            other.save()


def host_of(conversation: Conversation) -> Conversation | None:
    """The one whose agent started this program, and so passed on its own variables."""
    outer = (name for name, _ in terminals.ancestors() if name != conversation.terminal)
    host = next(filter(None, map(conversations.in_terminal, outer)), None)
    return host if host and host.run and host.launched_with == conversation.launched_with else None


def pass_news_to_host(guest: Conversation) -> None:
    """The server tells each run once, and the two share one."""
    with conversations.Turn(guest.host):
        if host := Conversation.load(guest.host):
            host.untold += guest.untold
            host.save()
    guest.untold = []
