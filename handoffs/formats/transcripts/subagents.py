"""Claude Code keeps each subagent's calls in a file of its own. They edit and push too, so they are read in turn."""

import heapq
from collections.abc import Iterator, Sequence
from contextlib import closing
from operator import itemgetter
from pathlib import Path
from typing import TextIO

from handoffs.formats.transcripts import layouts
from handoffs.formats.transcripts.claude import ClaudeCode
from handoffs.formats.transcripts.events import Entry
from handoffs.formats.transcripts.layouts import Entries
from handoffs.formats.transcripts.source import text_of_file
from handoffs.formats.transcripts.values import word

_Timed = Iterator[tuple[str, Entry | None]]


def files_beside(session: Path) -> list[Path]:
    return sorted(filter(Path.is_file, (session.parent / session.stem / "subagents").rglob("agent-*.jsonl")))


def lines_with(subagents: Sequence[Path], text: TextIO) -> Entries:
    """In the order of their times, since a later receipt or check replaces an earlier one."""
    own = layouts.lines(text)
    # The first message says whose conversation it is.
    for section, entry in own:
        yield section, entry
        if entry and ClaudeCode.claims(section, entry):
            break
    for _, entry in heapq.merge(_timed(own), *map(_opened_in_turn, subagents), key=itemgetter(0)):
        yield "", entry


def _timed(entries: Entries) -> _Timed:
    at = ""
    for _, entry in entries:
        at = word((entry or {}).get("timestamp")) or at
        yield at, entry


def _opened_in_turn(path: Path) -> _Timed:
    """An empty entry holds its place, so that hundreds of files are not open at once."""
    with closing(_messages(path)) as start:
        began = next((at for at, _ in _timed(start) if at), "")
    yield began, {}
    yield from _timed(_messages(path))


def _messages(path: Path) -> Entries:
    with path.open("rb") as file, text_of_file(file) as text:
        for section, entry in layouts.lines(text):
            if entry is None:
                yield section, None
            elif ClaudeCode.claims(section, entry) and not entry.get("isCompactSummary"):
                yield section, entry | {"isSidechain": True}
