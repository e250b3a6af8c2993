"""`handoffs import`."""

import os
from collections import Counter
from typing import Any

from handoffs.cli import output
from handoffs.cli.linking import make_current
from handoffs.cli.parsing import CommandLine, task_id
from handoffs.client import Context, Problem
from handoffs.client.git import repository_of
from handoffs.client.transport import encode
from handoffs.client.workspace import USUAL_ROOM, read_workspace
from handoffs.formats.errors import UnreadableFile
from handoffs.formats.notes import MAX_NOTE_BYTES, Note, read_note
from handoffs.rules.kinds import Kind, kind_name


def import_note(line: CommandLine) -> None:
    line.add_argument("file", metavar="FILE")
    line.add_argument("--dry-run", action="store_true", help="list the records, and save nothing; needs no server")
    line.add_argument(
        "--task", dest="into", type=task_id, metavar="TASK", help="add to this task, instead of making a new one"
    )
    args = line.parse_for_client(task=False)
    note = _read(args.file)
    saved = {} if args.dry_run else _send(note.as_import(os.path.basename(args.file)), args.into)
    report = {
        "format": "note",
        "records": [{"kind": record["kind"], "text": record["text"]} for record in note.records],
        "missing": note.missing,
        "tool_calls": 0,
        "compactions": 0,
        "skipped_lines": 0,
        "stall": None,
        "task": saved.get("task"),
        "url": saved.get("url"),
    }
    if args.json:
        output.say_json(report)
    elif saved:
        handoff = f"Handoff {saved['number']} of the task {saved['task']} is {saved['status']}."
        output.say(*_summary(note), handoff, saved["url"])
    else:
        listed = output.columns((record["kind"], record["text"]) for record in note.records)
        output.say(*listed, "", *_summary(note), "Nothing was saved.")


def _read(path: str) -> Note:
    try:
        with open(path, "rb") as file:
            # One byte past the limit is enough for the reader to refuse it.
            return read_note(file.read(MAX_NOTE_BYTES + 1))
    except OSError as error:
        raise Problem("unreadable_file", f"{path} cannot be read: {error.strerror}.") from None
    except UnreadableFile as error:
        raise Problem("unreadable_file", f"{path}: {error}") from None


def _send(body: dict[str, Any], into: str | None) -> dict[str, Any]:
    context = Context(into)
    body["repository"] = repository_of(context.root)
    task = context.task() if into else None
    routes = task or context.client()
    room = USUAL_ROOM - len(encode(body))
    workspace = read_workspace(context.root, task, warn=output.warn, with_patch=True, room=room)
    saved = routes.post("/imports", body | {"workspace": workspace})
    if not task:
        make_current(context, saved["task"])
    return saved


def _summary(note: Note) -> list[str]:
    counts = Counter(record["kind"] for record in note.records)
    kinds = ", ".join(f"{counts[kind]:,} {kind_name(kind, counts[kind])}" for kind in Kind if counts[kind])
    lacks = [f"The note lacks: {', '.join(note.missing)}."] if note.missing else []
    return [f"Read {output.count(len(note.records), 'record')}: {kinds}.", *lacks]
