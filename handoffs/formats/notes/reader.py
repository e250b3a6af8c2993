"""Reads a handoff note into records. Every line ends up in one; what cannot be placed is a note."""

import re
from dataclasses import dataclass
from typing import Any

from handoffs.formats.binary import refuse_known_binary
from handoffs.formats.errors import UnreadableFile
from handoffs.formats.notes.json_notes import json_blocks, refuse_transcript
from handoffs.formats.notes.outline import outline, promote_entry_lines
from handoffs.formats.notes.placing import place
from handoffs.formats.notes.records import missing_parts, record_bodies, settle
from handoffs.formats.notes.scanning import scan
from handoffs.formats.notes.spelling import Spelling
from handoffs.formats.notes.titles import take_title
from handoffs.formats.text import decode

MAX_NOTE_BYTES = 1024 * 1024

# A note copied out of a chat often comes inside one fence.
_FENCED_NOTE = re.compile(r"(`{3,}+)(?:markdown|md|json|text|yaml)\n(.*)\n\1", re.DOTALL)


@dataclass(frozen=True)
class Note:
    title: str | None
    records: list[dict[str, Any]]
    missing: list[str]

    def as_import(self, name: str) -> dict[str, Any]:
        """The body of an import, which lists finished work by its place among the records."""
        return {
            "name": name.strip()[:200] or "note",
            "title": self.title,
            "records": [{key: value for key, value in record.items() if key != "done"} for record in self.records],
            "done": [at for at, record in enumerate(self.records) if record.get("done")],
            "missing": self.missing,
        }


def read_note(data: bytes) -> Note:
    """Raises UnreadableFile, with the cause and the remedy, for a file that is no note."""
    if len(data) > MAX_NOTE_BYTES:
        raise _too_large(data)
    text = decode(data).strip("\n")
    if fenced := _FENCED_NOTE.fullmatch(text.strip()):
        text = fenced[2]
    refuse_transcript(text)
    blocks = json_blocks(text)
    if blocks is None:
        blocks = scan(text)
    promote_entry_lines(blocks)
    title, blocks = take_title(blocks)
    drafts = place(outline(blocks), Spelling(blocks))
    if not drafts:
        raise UnreadableFile("The note is empty but for a title or markup. Add at least a line such as `Goal: ...`.")
    settle(drafts)
    return Note(title, record_bodies(drafts), missing_parts(drafts))


def _too_large(data: bytes) -> UnreadableFile:
    # Most files this large are not notes at all, and that is the more useful thing to hear.
    start = data[:MAX_NOTE_BYTES]
    refuse_known_binary(start)
    refuse_transcript(start.decode("utf-8-sig", errors="replace"))
    return UnreadableFile("The file is too large: a note may be at most 1 MB. Cut it down to what the next run needs.")
