"""Codex's tool calls: plain ones, those that are polled until they end, and those inside a script."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress

from handoffs.formats.transcripts.events import Call, Entry, Event, Result
from handoffs.formats.transcripts.messages import response_call
from handoffs.formats.transcripts.recent import Recent
from handoffs.formats.transcripts.tools import command_line
from handoffs.formats.transcripts.values import decoded, entries, exit_code_in, mapping, number, text_of, word

_STATE = re.compile(r"^(?:Process (exited with code|running with session ID)|Exit code:) (-?\d{1,9})$", re.MULTILINE)
_NEVER_RAN = re.compile(r"(?:\w+ )?(?:command )?(?:rejected by user|blocked by PreToolUse hook)", re.IGNORECASE)
_SCRIPTED = re.compile(r"""\bcmd["']?\s*:\s*("(?>[^"\\\n]|\\.)*+"|'(?>[^'\\\n]|\\.)*+'|`[^`]*+`)""")
_SCRIPTED_TOOL = re.compile(r"\btools\.(mcp__\w{1,200})\(")
_MOST_IN_A_SCRIPT = 100
_UNDER_WAY = ("running", "pending_init")


class CodexCalls:
    def __init__(self) -> None:
        self.polls: Recent[str, str] = Recent()  # the call's id: the session that it polls
        self.scripts: Recent[str, list[str]] = Recent()  # the script's id: the ids given to its commands
        self.expected: Recent[str, list[str]] = Recent()  # a script's command: the ids given to it

    def response_item(self, item: Entry, at: str) -> Iterator[Event]:
        if word(item.get("type")).endswith("_output"):
            yield from self._output(word(item.get("call_id")), text_of(item.get("output")))
        elif call := response_call(item, at):
            if call.tool == "write_stdin":
                self.polls[call.id] = f"session {mapping(call.arguments).get('session_id')}"
            yield from self._script(call) if call.tool == "exec" and isinstance(call.arguments, str) else [call]

    def _script(self, script: Call) -> Iterator[Call]:
        """Its calls are taken from its text, since one that is killed leaves no typed item."""
        inner = [("exec_command", _unquoted(literal)) for literal in _SCRIPTED.findall(script.arguments)]
        inner += [(tool, "") for tool in _SCRIPTED_TOOL.findall(script.arguments)]
        del inner[_MOST_IN_A_SCRIPT:]
        if not inner:
            yield from [] if "tools.apply_patch(" in script.arguments else [script]
            return
        self.scripts[script.id] = ids = [f"{script.id}/{place}" for place in range(len(inner))]
        for tool, command in inner:
            self.expected[command or tool] = []
        for id, (tool, command) in zip(ids, inner, strict=True):
            self.expected.setdefault(command or tool, []).append(id)
            yield Call(id, tool, {"cmd": command} if command else script.arguments, script.at)

    def _id_given_to(self, command_or_tool: str) -> str:
        waiting = self.expected.get(command_or_tool)
        return waiting.pop(0) if waiting else ""

    def _output(self, call: str, output: str) -> Iterator[Result]:
        if call in self.scripts:
            yield from (Result(id, output, goes_on_as=id) for id in self.scripts.pop(call))
            return
        report = mapping(decoded(output))
        header, found, body = output.partition("\nOutput:\n")
        state = _STATE.search(header) if found else None
        polled = self.polls.pop(call, "")
        if state and word(state[1]).startswith("running"):
            yield Result(call, body, goes_on_as=None if polled else f"session {state[2]}")
            yield from [Result(polled, body, goes_on_as=polled)] if polled else []
        elif state:
            yield from (Result(id, body, int(state[2])) for id in filter(None, (call, polled)))
        elif agent := word(report.get("agent_id")) or word(report.get("task_name")):
            yield Result(call, output, goes_on_as=agent)
        else:
            refused = bool(_NEVER_RAN.match(output))
            failed = refused or output.startswith("apply_patch verification failed")
            yield Result(call, word(report.get("output")) or output, exit_code_in(output), failed, refused)
            yield from (Result(id) for id, status in mapping(report.get("status")).items() if status not in _UNDER_WAY)

    def command_end(self, event: Entry) -> Iterator[Result]:
        yield Result(word(event.get("call_id")), word(event.get("aggregated_output")), number(event.get("exit_code")))

    def typed_item(self, item: Entry, at: str) -> Iterator[Event]:
        """The call is named again, in case the model's item was a script. A known id counts once."""
        id, refused = word(item.get("id")), item.get("status") == "declined"
        failed = refused or item.get("status") == "failed"
        if item.get("type") == "CommandExecution":
            command = command_line(item.get("command"))
            id = self._id_given_to(command) or id
            yield Call(id, "exec_command", {"cmd": command}, at)
            yield Result(id, word(item.get("aggregated_output")), number(item.get("exit_code")), failed, refused)
        elif item.get("type") == "FileChange":
            changes = item.get("changes")
            paths = list(mapping(changes)) or [word(change.get("path")) for change in entries(changes)]
            yield Call(id, "apply_patch", {"paths": paths}, at)
            yield Result(id, word(item.get("stdout")) + word(item.get("stderr")), None, failed, refused)
        elif item.get("type") == "McpToolCall":
            tool = f"mcp__{word(item.get('server'))}__{word(item.get('tool'))}"
            id = self._id_given_to(tool.replace("-", "_")) or id
            yield Call(id, tool, item.get("arguments"), at)
            output = text_of(mapping(item.get("result")).get("content") or item.get("error"))
            yield Result(id, output, None if failed else 0, failed, refused)


def _unquoted(literal: str) -> str:
    with suppress(ValueError):
        return str(json.loads(literal))
    return literal[1:-1].replace("\\'", "'")
