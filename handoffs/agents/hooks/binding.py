"""How a conversation comes by its task: from its terminal, from the environment, or at a person's word."""

from __future__ import annotations

import re
from contextlib import suppress

from handoffs.agents.hooks import neighbours, runs
from handoffs.agents.hooks.events import Blocked, Event
from handoffs.agents.hooks.line import Down, Line
from handoffs.client import Client, Context, Problem, conversations, terminals
from handoffs.client.context import CANNOT_BIND, variable
from handoffs.client.conversations import Conversation

_COMMAND = re.compile(r"\s*[/$]handoffs(?!\S)[ \t]*(new[ \t]+\S[^\n]*|\S*)([^\n]*)")
# What Gemini's custom command expands to. Its last line is ours, not the person's.
_IN_GEMINI = re.compile(r"handoffs:(.*)\n[^\n]+", re.DOTALL)


def begin(event: Event) -> Conversation:
    """For a session that the hooks have not seen."""
    conversations.prune()
    conversation, source = Conversation(event.session), event.text("source")
    conversation.launched_with = {name: variable(name) for name in ("TASK", "RUN")}
    before = conversations.in_terminal(terminals.of_this_hook()) if source in ("clear", "fork") else None
    conversation.began_in = event.text("cwd")
    conversation.claim_terminal()
    if before:
        _carry_over(before, conversation, event)
    elif variable("TASK") and (host := neighbours.host_of(conversation)):
        conversation.bind(host.root, host.url, host.token, host.task)
        conversation.run, conversation.host = host.run, host.session
    elif variable("TASK"):
        linked = Context(in_conversation=False)
        conversation.bind(linked.root, linked.url, linked.token, linked.task_id)
        conversation.run, conversation.role = variable("RUN"), variable("ROLE")
        conversation.owes_handover = bool(conversation.run) and event.moment in ("start", "prompt")
    return conversation


def _carry_over(before: Conversation, conversation: Conversation, event: Event) -> None:
    with conversations.Turn(before.session):
        before = Conversation.load(before.session) or before
        if event.text("source") == "fork":
            vars(conversation).update(vars(before), session=conversation.session, transcript_read=0)
            before.run, before.calls = "", {}
        else:
            if before.run:
                runs.leave(Line(before), "end", reason="The conversation was cleared.")
            for name in ("root", "began_in", "url", "token", "task", "role", "held", "subagents"):
                setattr(conversation, name, getattr(before, name))
        before.held, before.subagents = [], {}
        before.save()


def obey(prompt: str, line: Line, program: str) -> str:
    """Acts on `/handoffs ARGS` at the start of a prompt, and returns the rest. Only a person's prompt gets here."""
    if program == "gemini" and (expanded := _IN_GEMINI.fullmatch(prompt)):
        prompt = f"/handoffs {expanded[1]}"
    command = _COMMAND.match(prompt)
    if not command:
        return prompt
    try:
        _obey(command[1].strip(), line)
    except (Problem, Down) as problem:
        # Several words may be a question about Handoffs. A task's id has a dash.
        if command[2].strip() and "-" not in command[1] and getattr(problem, "code", "") in ("not_found", "no_token"):
            line.to_person.append(f"Handoffs: “{command[1]}” is no task, so this prompt binds nothing.")
            return prompt
        raise Blocked(f"Handoffs: {problem}") from None
    return prompt[command.end(1) :]


def finish_for_shell(output: str, line: Line) -> None:
    """Codex's sandbox keeps `handoffs use` from writing what the hooks read, but a hook runs outside it."""
    if wanted := re.search(rf"{CANNOT_BIND} ([\w-]+)", output):
        with suppress(Problem, Down):
            _obey(wanted[1], line)


def _obey(asked: str, line: Line) -> None:
    conversation = line.conversation
    if asked == "off":
        let_go(line)
        raise Blocked("Handoffs: this conversation is not bound to a task now. Nothing more is held or recorded.")
    linked = Context(in_conversation=False)
    if not conversation.task:
        linked.client()
        conversation.bind(linked.root, linked.url, linked.token, "")
    task = _task_meant(asked, line, conversation.task or linked.task_id)
    if task != conversation.task or (conversation.run and line.ask(lambda own: own.get_run())["state"] == "ended"):
        held = conversation.held if task == conversation.task else []
        let_go(line)
        conversation.bind(conversation.root, conversation.url, conversation.token, task)
        conversation.held = held
    conversation.may_take_over = asked == "takeover" and not conversation.run
    line.to_person.append(f"This conversation is bound to the Handoffs task {task}.")


def _task_meant(asked: str, line: Line, usual: str) -> str:
    from handoffs.client.git import repository_of

    conversation = line.conversation
    client = Client(conversation.url, conversation.token, timeout=8)
    if asked.split()[:1] == ["new"]:
        if not (goal := asked[3:].strip()):
            raise Problem("no_goal", "Give the goal too: `/handoffs new GOAL`.")
        return line.reach(lambda: client.create_task(goal, repository=repository_of(conversation.root))).id
    if not (name := usual if asked in ("", "takeover") else asked):
        raise Problem("no_task", "This folder has no current task. Use `/handoffs TASK` or `/handoffs new GOAL`.")
    return str(line.reach(client.task(name).get)["id"])


def let_go(line: Line) -> None:
    if line.conversation.run:
        runs.leave(line, "end", reason="The conversation was taken off the task.")
    line.conversation.task = line.conversation.run = ""
    line.conversation.untold, line.conversation.subagents = [], {}
