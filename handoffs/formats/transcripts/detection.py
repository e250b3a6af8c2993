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
    """Or the end of a file of JSON lines, which starts in the middle of one."""
    text = start.decode(encoding_of(start), errors="replace").lstrip()
    first, _, rest = text.partition("\n")
    return text.startswith(("{", "[")) or (first.rstrip().endswith("}") and rest.startswith("{"))


def detect(file: BinaryIO) -> tuple[type[Dialect], Layout] | None:
    for layout in (layouts.document, layouts.lines):
        with text_of_file(file) as text, closing(layout(text)) as found:
            for count, (section, entry) in enumerate(found):
                if dialect := next((one for one in DIALECTS if entry and one.claims(section, entry)), None):
                    return dialect, layout
                if count > _MOST_ENTRIES or file.tell() > _MOST_BYTES:
                    break
    return None
