"""What a tool call gave. The exit status is None unless the program's report proves one."""

from __future__ import annotations

import json
import os
import re

from handoffs.agents.hooks.events import Event

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from handoffs.client.transport import Json

# A call's row is among the last, though its output may be long.
_TAIL_BYTES = 2_000_000
_REJECTED = r"^(?!Chunk ID|Exit code|Wall time).*(?:Rejected\(|rejected by user)"
_GEMINIS_LINE = r"(Exit Code|Signal|Background PIDs|Process Group PGID): (.*)"


class Result:
    def __init__(
        self,
        output: str,
        exit_code: int | None,
        *,
        running: bool = False,
        cut_short: bool = False,
        never_ran: bool = False,
    ) -> None:
        self.output, self.exit_code = output, exit_code
        self.running, self.cut_short, self.never_ran = running, cut_short, never_ran


def of(event: Event) -> Result:
    response = event.payload.get("tool_response")
    if event.name == "PostToolUseFailure":
        error = event.text("error")
        status = re.match(r"Exit code (\d{1,3})\n?", error)
        if event.payload.get("is_interrupt") or not status:
            return Result(error, None, cut_short=True)
        return Result(error[status.end() :], int(status[1]))
    if not event.command:
        failed = isinstance(response, dict) and (response.get("error") or response.get("isError"))
        # Only for an MCP tool is an answer with no error a proof of anything.
        return Result(_text_of(response), 0 if event.tool.startswith("mcp_") and not failed else None)
    if event.program == "codex":
        logged = in_transcript("codex", event.text("transcript_path"), event.call)
        return Result(_text_of(response), logged.exit_code if logged else None)
    report = response if isinstance(response, dict) else {}
    return _of_geminis_shell(report) if event.program == "gemini" else _of_claudes_shell(report, _text_of(response))


def _of_claudes_shell(report: Json, whole: str) -> Result:
    if "stdout" not in report:
        return Result(whole, None)
    output = "\n".join(str(report[stream]) for stream in ("stdout", "stderr") if report.get(stream))
    running, cut_short = bool(report.get("backgroundTaskId")), bool(report.get("interrupted"))
    # The last is how it reports a status that it takes for no error, such as grep's 1.
    doubtful = running or cut_short or report.get("returnCodeInterpretation")
    return Result(output, None if doubtful else 0, running=running, cut_short=cut_short)


def _of_geminis_shell(report: Json) -> Result:
    text = _text_of(report)
    if report.get("error") or not text.startswith(("Output: ", "Command: ")):
        return Result(text, None, cut_short=True)
    # Its own lines follow the command's, and an exit status of 0 has none.
    rows, trailer = text.removeprefix("Output: ").split("\n"), dict[str, str]()
    while len(rows) > 1 and (row := re.fullmatch(_GEMINIS_LINE, rows[-1])):
        trailer.setdefault(row[1], row[2])
        rows.pop()
    status = trailer.get("Exit Code", "0")
    doubtful = trailer.get("Signal", "(none)") != "(none)" or not status.isdigit()
    return Result("\n".join(rows), None if doubtful else int(status), cut_short=doubtful)


def _text_of(response: object) -> str:
    if isinstance(response, str):
        return response.removeprefix("<untrusted_context>\n").removesuffix("\n</untrusted_context>")
    if isinstance(response, list):
        return "\n".join(map(_text_of, response))
    if isinstance(response, dict):
        if isinstance(response.get("file"), dict):
            return _text_of(response["file"])
        if response.get("type") == "image" or "base64" in response or "inlineData" in response:
            return "[an image or other data]"
        for name in ("llmContent", "text", "content"):
            if name in response:
                return _text_of(response[name])
        response = {name: value for name, value in response.items() if name != "originalFile"}
    return "" if response is None else json.dumps(response, ensure_ascii=False)


def in_transcript(program: str, path: str, call: str) -> Result | None:
    """Codex reports an exit status only there, and Claude Code that the person turned a call down."""
    for row in _rows_naming(path, call):
        payload = row.get("payload")
        item = payload.get("item") if isinstance(payload, dict) else None
        if program == "codex" and isinstance(item, dict) and item.get("id") == call:
            status = item.get("exit_code")
            output = _text_of(item.get("aggregated_output") or item.get("error") or item.get("result"))
            if item.get("status") == "declined":
                return Result(output, None, never_ran=True)
            return Result(output, status if isinstance(status, int) else None)
        if program == "codex" and isinstance(payload, dict) and re.search(_REJECTED, str(payload.get("output"))[:200]):
            return Result(str(payload["output"]), None, never_ran=True)
        decision = row.get("permissionDecision")
        rejected = isinstance(decision, dict) and decision.get("decision") == "reject"
        if program == "claude" and (rejected or row.get("toolDenialBeforeRun") is True):
            return Result(_text_of(row.get("toolUseResult")), None, never_ran=True)
    return None


def _rows_naming(path: str, call: str) -> Iterator[Json]:
    """The latest first."""
    try:
        with open(path, "rb") as file:
            size = file.seek(0, os.SEEK_END)
            file.seek(max(0, size - _TAIL_BYTES))
            tail = file.read()
    except (OSError, ValueError):
        return
    end = len(tail)
    while (at := tail.rfind(json.dumps(call).encode(), 0, end)) >= 0:
        end, stop = tail.rfind(b"\n", 0, at) + 1, tail.find(b"\n", at)
        try:
            yield dict(json.loads(tail[end : stop if stop >= 0 else None]))
        except (ValueError, TypeError):
            continue
