"""Tells the format from the content, since extensions mislead."""

from contextlib import closing
from typing import BinaryIO

from handoffs.formats.transcripts import layouts
from handoffs.formats.transcripts.atif import Atif
from handoffs.formats.transcripts.claude import ClaudeCode
from handoffs.formats.transcripts.codex import Codex
from handoffs.formats.transcripts.events import Dialect
from handoffs.formats.transcripts.gemini import Gemini
from handoffs.formats.transcripts.layouts import Layout
from handoffs.formats.transcripts.messages import Messages
from handoffs.formats.transcripts.source import encoding_of, text_of_file
from handoffs.formats.transcripts.swe_agent import SweAgent

DIALECTS: tuple[type[Dialect], ...] = (ClaudeCode, Codex, Gemini, Atif, SweAgent, Messages)
_MOST_ENTRIES = 2_000
_MOST_BYTES = 32_000_000


def may_be_json(start: bytes) -> bool:
    """Or mostly JSON lines, as in a log that starts with a warning, or was cut in the middle of a line."""
    text = layouts.without_preface(start.decode(encoding_of(start), errors="replace")).lstrip()
    lines = [line for line in map(str.strip, text.split("\n")) if line]
    if text.startswith(("{", "[")) or (len(lines) > 1 and lines[0].endswith("}") and lines[1].startswith("{")):
        return True
    # A note that quotes a transcript puts it in a fence.
    return "```" not in lines and 2 * sum(line.startswith('{"') for line in lines) > len(lines)


def detect(file: BinaryIO) -> tuple[type[Dialect], Layout] | None:
    for layout in (layouts.document, layouts.lines):
        with text_of_file(file) as text, closing(layout(text)) as found:
            for count, (section, entry) in enumerate(found):
                if dialect := next((one for one in DIALECTS if entry and one.claims(section, entry)), None):
                    return dialect, layout
                if count > _MOST_ENTRIES or file.tell() > _MOST_BYTES:
                    break
    return None
