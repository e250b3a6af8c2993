"""How a conversation comes by its task: from its terminal, or from the environment."""

from __future__ import annotations

from handoffs.agents.hooks import neighbours, runs, shared_process
from handoffs.agents.hooks.events import Event
from handoffs.agents.hooks.line import Line
from handoffs.client import Context, conversations, terminals
from handoffs.client.context import variable
from handoffs.client.conversations import Conversation


def begin(event: Event) -> Conversation:
    """For a session that the hooks have not seen."""
    conversations.prune()
    conversation, source = Conversation(event.session), event.text("source")
    conversation.launched_with = {name: variable(name) for name in ("TASK", "RUN")}
    before = conversations.in_terminal(terminals.of_this_hook()) if source in ("clear", "fork") else None
    conversation.began_in = event.text("cwd")
    conversation.claim_terminal()
    if conversation.shares_process and source == "clear":
        candidates = shared_process.open_before(conversation)
        if len(candidates) == 1:
            before = candidates[0]
        else:
            doubtful = candidates or shared_process.maybe_resumed(conversation)
            conversation.maybe_cleared = [other.session for other in doubtful]
    if before:
        carry_over(before, conversation, forked=source == "fork")
    elif conversation.shares_process and source == "fork":
        bound = any(other.task for other in shared_process.open_before(conversation))
        conversation.unsaid = shared_process.UNBOUND_FORK if bound else ""
    elif variable("TASK") and not shared_process.has_own_variables(conversation):
        conversation.unsaid = "" if source == "clear" else shared_process.STALE_VARIABLE
    elif variable("TASK") and (host := neighbours.host_of(conversation)):
        conversation.bind(host.root, host.url, host.token, host.task)
        conversation.run, conversation.host = host.run, host.session
    elif variable("TASK"):
        linked = Context(in_conversation=False)
        conversation.bind(linked.root, linked.url, linked.token, linked.task_id)
        conversation.run, conversation.role = variable("RUN"), variable("ROLE")
        conversation.owes_handover = bool(conversation.run) and event.moment in ("start", "prompt")
    return conversation


def carry_over(before: Conversation, conversation: Conversation, *, forked: bool = False) -> None:
    with conversations.Turn(before.session):
        before = Conversation.load(before.session) or before
        if forked:
            vars(conversation).update(vars(before), session=conversation.session, transcript_read=0)
            before.run, before.calls = "", {}
        else:
            if before.run:
                runs.leave(Line(before), "end", reason="The conversation was cleared.")
            for name in ("root", "began_in", "url", "token", "task", "role", "held", "subagents"):
                setattr(conversation, name, getattr(before, name))
        before.held, before.subagents = [], {}
        before.note_closed()
        before.save()


def let_go(line: Line) -> None:
    if line.conversation.run:
        runs.leave(line, "end", reason="The conversation was taken off the task.")
    line.conversation.task = line.conversation.run = ""
    line.conversation.untold, line.conversation.held, line.conversation.subagents = [], [], {}
