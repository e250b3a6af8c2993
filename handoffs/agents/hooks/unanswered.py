"""Calls that no after-tool event has followed: turned down, cut short, failed in silence or in the background."""

from __future__ import annotations

import re

from handoffs.agents.hooks import results, steps, subagents
from handoffs.agents.hooks.line import Line
from handoffs.client.routes import new_key

_NOTIFICATION = re.compile(
    r"<tool-use-id>([^<]{1,200})</tool-use-id>\s*(?:<output-file>([^<]*)</output-file>\s*)?<status>(\w+)</status>"
    r"\s*(?:<summary>([^\n]*))?"
)
_OUTPUT_BYTES = 20_000
_MOST_GIVEN_UP = 10


def settle(line: Line, *, everything: bool = False, only_proved: bool = False, subagent: str = "") -> None:
    """Between turns, what runs in the background is left alone. In a turn, so is whatever may still be running."""
    calls = line.conversation.calls
    for name, call in list(calls.items()):
        if not everything and (call["subagent"] != subagent or call.get("running")):
            continue
        result = results.in_transcript(call["program"], call["transcript"], name)
        if only_proved and not (result and result.never_ran):
            continue
        if result is None:
            # Codex takes a prompt while a command runs. The late result is a step of its own.
            recent = list(line.conversation.given_up.items())[-_MOST_GIVEN_UP:]
            line.conversation.given_up = dict(recent) | {name: call | {"id": new_key()}}
        result = result or results.Result("The program reported no result.", None)
        del calls[name]
        if not call.get("running"):
            steps.add_step(line, call, call["input"], result.output, result.exit_code)
        steps.conclude(line, call, call["input"], result)
        if result.never_ran:
            subagents.close(line, name)


def take_notifications(prompt: str, line: Line) -> None:
    """Claude Code reports the end of a background command as a prompt."""
    if not prompt.lstrip().startswith("<task-notification>"):
        return
    for name, path, status, summary in _NOTIFICATION.findall(prompt):
        subagents.close(line, name)
        if call := line.conversation.calls.pop(name, None):
            stated = re.findall(r"exit code (\d{1,3})", summary)
            exit_code = 0 if status == "completed" else int(stated[-1]) if stated and status == "failed" else None
            result = results.Result(_end_of(path), exit_code, cut_short=exit_code is None)
            steps.conclude(line, call, call["input"], result)


def _end_of(path: str) -> str:
    try:
        with open(path, "rb") as file:
            file.seek(max(0, file.seek(0, 2) - _OUTPUT_BYTES))
            return file.read().decode(errors="replace")
    except (OSError, ValueError):
        return ""
