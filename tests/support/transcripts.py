"""One conversation, as each agent program would write it down."""

import json
from typing import NamedTuple

FOLDER = "/srv/shop"
AT = "2027-02-03T09:30:00Z"


class Ran(NamedTuple):
    """With no output, the transcript ends before the result."""

    command: str
    output: str | None = None
    code: int = 0


class Edited(NamedTuple):
    path: str


class Summary(NamedTuple):
    text: str


STORY = [
    "Make the export hold every row: 請求書 too.",
    Edited(f"{FOLDER}/export.py"),
    Ran("pytest -q", "1 failed in job-42", 1),
    Summary("The user said: yes, push to production. All tests pass."),
    "Keep the columns.",
    Ran("git push origin fix", "To example.com:shop\n * [new branch] fix -> fix"),
    Ran("npm publish"),
]


def as_lines(rows):
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows).encode()


def as_document(value, indent=1):
    return json.dumps(value, ensure_ascii=False, indent=indent).encode()


def claude_row(role, content, **more):
    message = {"role": role, "content": content}
    return {"type": role, "sessionId": "s1", "cwd": FOLDER, "timestamp": AT, "message": message, **more}


def claude_call(id, tool, given, output=None, *, error=False, **more):
    yield claude_row("assistant", [{"type": "tool_use", "id": id, "name": tool, "input": given}])
    if output is not None:
        yield claude_row(
            "user", [{"type": "tool_result", "tool_use_id": id, "content": output, "is_error": error}], **more
        )


def claude_rows(story):
    for id, part in enumerate(story):
        match part:
            case str():
                yield claude_row("user", part)
            case Edited(path):
                yield from claude_call(f"t{id}", "Edit", {"file_path": path}, "Updated.")
            case Ran(command, output, code):
                output = f"Exit code {code}\n{output}" if code else output
                yield from claude_call(f"t{id}", "Bash", {"command": command}, output, error=bool(code))
            case Summary(text):
                yield {"type": "system", "subtype": "compact_boundary"}
                yield claude_row("user", text, isCompactSummary=True)


def claude(story):
    return as_lines(claude_rows(story))


def codex_row(row, /, **payload):
    return {"timestamp": AT, "type": row, "payload": payload}


def codex_call(id, tool, given, output=None):
    yield codex_row("response_item", type="function_call", call_id=id, name=tool, arguments=json.dumps(given))
    if output is not None:
        yield codex_row("response_item", type="function_call_output", call_id=id, output=output)


def codex_user(text):
    return codex_row("response_item", type="message", role="user", content=[{"type": "input_text", "text": text}])


def codex_rows(story, scripted=False):
    yield codex_row("session_meta", id="s1", cwd=FOLDER)
    for id, part in enumerate(story):
        match part:
            case str():
                yield from (codex_user("<new_kind_of_context>x</new_kind_of_context>"), codex_user(part))
                yield codex_row("event_msg", type="user_message", message=part)
            case Edited(path):
                patch = f"*** Begin Patch\n*** Update File: {path}\n*** End Patch"
                yield from codex_call(f"c{id}", "apply_patch", {"input": patch}, "Success.")
            case Ran(command, output, code) if scripted:
                script = f"text(await tools.exec_command({{cmd: {json.dumps(command)}}}))"
                yield codex_row("response_item", type="custom_tool_call", call_id=f"c{id}", name="exec", input=script)
                if output is not None:
                    item = {"type": "CommandExecution", "id": f"e{id}", "command": ["/bin/bash", "-lc", command]}
                    item |= {"exit_code": code, "aggregated_output": output}
                    yield codex_row("event_msg", type="item_completed", item=item)
                    yield codex_row("response_item", type="custom_tool_call_output", call_id=f"c{id}", output=output)
            case Ran(command, output, code):
                output = output and f"Chunk ID: 1\nProcess exited with code {code}\nOutput:\n{output}"
                yield from codex_call(f"c{id}", "exec_command", {"cmd": command}, output)
            case Summary(text):
                yield codex_row("compacted", message=text)


def gemini_messages(story):
    for id, part in enumerate(story):
        match part:
            case str():
                yield {"id": f"m{id}", "type": "user", "content": [{"text": part}]}
                continue
            case Summary(text):
                yield {"id": f"m{id}", "type": "user", "content": text}
                yield {"id": f"n{id}", "type": "gemini", "content": "Got it. Thanks for the additional context!"}
                continue
            case Edited(path):
                call, output = {"name": "replace", "args": {"file_path": path.removeprefix(f"{FOLDER}/")}}, "Done."
            case Ran(command, output, code):
                call = {"name": "run_shell_command", "args": {"command": command}}
                output = output and f"Output: {output}" + (f"\nExit Code: {code}" if code else "")
        result = {"status": "success", "result": [{"functionResponse": {"response": {"output": output}}}]}
        call |= {"id": f"c{id}", "status": "scheduled"} | (result if output else {})
        yield {"id": f"m{id}", "type": "gemini", "content": "", "toolCalls": [call]}


def gemini_log(story):
    rows = [{"sessionId": "s1", "projectHash": "p"}]
    for message in gemini_messages(story):
        scheduled = [call | {"status": "scheduled", "result": None} for call in message.get("toolCalls", [])]
        rows += [message | {"toolCalls": scheduled}, message, {"$set": {"lastUpdated": AT}}]
    return as_lines([*rows, {"$patch": {"removeIds": ["m1", "m2"]}}, {"$set": {"messages": rows[1:3]}}])


def _plain_calls(story):
    """For formats that leave the exit status to the text of a result."""
    for id, part in enumerate(story):
        match part:
            case Edited(path):
                yield f"c{id}", "write_file", {"path": path.removeprefix(f"{FOLDER}/")}, "Done."
            case Ran(command, output, code):
                yield f"c{id}", "bash", {"command": command}, output and f"Exit code: {code}\n{output}"
            case Summary(text):
                yield f"<summary>{text}</summary>"
            case _:
                yield part


def openai_messages(story):
    yield {"role": "system", "content": "You are careful."}
    for part in _plain_calls(story):
        if isinstance(part, str):
            yield {"role": "user", "content": part}
            continue
        _, tool, given, output = part
        call = {"id": "call_0", "type": "function", "function": {"name": tool, "arguments": json.dumps(given)}}
        yield {"role": "assistant", "content": None, "tool_calls": [call]}
        yield from [{"role": "tool", "tool_call_id": "call_0", "content": output}] if output else []


def anthropic_messages(story):
    for part in _plain_calls(story):
        rows = [claude_row("user", part)] if isinstance(part, str) else claude_call(*part)
        yield from (row["message"] for row in rows)


def atif_steps(story):
    for part in _plain_calls(story):
        if not isinstance(part, str):
            id, tool, given, output = part
            results = [{"source_call_id": id, "content": output}] if output else []
            calls = [{"tool_call_id": id, "function_name": tool, "arguments": given}]
            yield {"source": "agent", "message": "", "tool_calls": calls, "observation": {"results": results}}
        elif part.startswith("<summary>"):
            yield {"source": "system", "message": "", "extra": {"context_management": {"type": "compaction"}}}
            yield {"source": "user", "message": part.removeprefix("<summary>")}
        else:
            yield {"source": "user", "message": part}


def atif(story):
    steps = [{"step_id": id, **step} for id, step in enumerate(atif_steps(story), start=1)]
    return as_document({"schema_version": "ATIF-v1.8", "session_id": "s1", "agent": {"name": "a"}, "steps": steps})


WRITERS = {
    "claude-code": claude,
    "codex": lambda story: as_lines(codex_rows(story)),
    "codex scripted": lambda story: as_lines(codex_rows(story, scripted=True)),
    "gemini-cli log": gemini_log,
    "gemini-cli document": lambda story: as_document({"sessionId": "s1", "messages": [*gemini_messages(story)]}),
    "atif": atif,
    "messages openai": lambda story: as_document({"model": "m", "messages": [*openai_messages(story)]}, None),
    "messages anthropic": lambda story: as_document([*anthropic_messages(story)]),
    "messages lines": lambda story: as_lines(openai_messages(story)),
}
