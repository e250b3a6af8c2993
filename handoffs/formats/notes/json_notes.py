"""Reads a note written as JSON into the same blocks as any other, and turns chat transcripts away."""

import json
import re
from collections.abc import Iterator
from typing import TypeAlias

from handoffs.formats.errors import UnreadableFile
from handoffs.formats.notes.blocks import Block, Shape
from handoffs.formats.notes.entries import is_entry_line
from handoffs.formats.notes.families import GOALS, PLANS
from handoffs.formats.notes.headings import family_named
from handoffs.formats.notes.inline import plain
from handoffs.formats.notes.scanning import scan, spaced
from handoffs.formats.text import tidy

MAX_DEPTH = 50

# An object is a tuple of pairs, which keeps repeated keys. Numbers stay as they were typed.
Json: TypeAlias = "str | bool | list[Json] | tuple[tuple[str, Json], ...] | None"

_START = re.compile(r'((?:[^\n{\["]{1,120}+\n++){0,3}?)\s*+(?=\{\s*["}]|\[\s*[{"\]])')
_TRANSCRIPT = re.compile(
    r'"(?:role|type|from|sender)"\s*:\s*"(?:assistant|gemini|model|gpt|session_meta|response_item|tool_use)"'
    r'|"role"\s*:\s*"user"\s*,\s*"(?:content|parts)"|"tool_calls"\s*:\s*\['
)
_DECODER = json.JSONDecoder(object_pairs_hook=tuple, parse_int=str, parse_float=str, parse_constant=str, strict=False)
_TOO_DEEP = f"The JSON is nested more than {MAX_DEPTH} levels deep. Flatten it, or write the note as text."


def refuse_transcript(text: str) -> None:
    start = _START.match(text)
    if start and not start[1] and _TRANSCRIPT.search(text):
        raise UnreadableFile(
            "The file is a chat transcript (JSON or JSONL) in a form that is not known. "
            "Claude Code's, Codex's, Gemini CLI's, ATIF, SWE-agent's and lists of OpenAI or Anthropic messages are. "
            "Ask the agent to write a note with the goal, the constraints and the next check, and import that."
        )


def json_blocks(text: str) -> list[Block] | None:
    """None if the text is not JSON. A title may stand above it."""
    start = _START.match(text)
    if start is None:
        return None
    try:
        value, end = _DECODER.raw_decode(text, start.end())
    except RecursionError:
        raise UnreadableFile(_TOO_DEEP) from None
    except json.JSONDecodeError as error:
        if start[1] or text[start.end()] == "[":
            return None
        raise UnreadableFile(
            f"The file starts as JSON but breaks at line {error.lineno}, column {error.colno}. "
            "Mend it there, or write the note as text."
        ) from None
    rest = text[end:].strip()
    if rest.startswith("{") and not start[1]:
        raise UnreadableFile(
            "The file is JSONL, one JSON value a line as in a log or a chat transcript, not a handoff note. "
            "Import a note in Markdown, plain text or a single JSON object."
        )
    return [*scan(start[1]), *_blocks(value, 0), *scan(rest)]


def _blocks(value: Json, depth: int) -> Iterator[Block]:
    if depth > MAX_DEPTH:
        raise UnreadableFile(_TOO_DEEP)
    if isinstance(value, tuple):
        for key, member in value:
            yield from _member_blocks(spaced(_text(key)), member, depth + 1)
    elif isinstance(value, list):
        for element in value:
            yield from _element_blocks(element, depth + 1)
    else:
        yield from scan(_text(value))


def _member_blocks(name: str, value: Json, depth: int) -> Iterator[Block]:
    if depth > MAX_DEPTH:
        raise UnreadableFile(_TOO_DEEP)
    if value in ([], (), ""):
        yield Block(Shape.LINE, f"{name}: none")
    elif isinstance(value, tuple | list) or "\n" in _text(value):
        yield from _section(name, value, depth)
    else:
        yield Block(Shape.LINE, plain(f"{name}: {_text(value)}"))


def _element_blocks(value: Json, depth: int) -> Iterator[Block]:
    if isinstance(value, list):
        yield from _blocks(value, depth)
    elif not isinstance(value, tuple):
        yield Block(Shape.ITEM, plain(_text(value)))
    else:
        fields = [f"{spaced(_text(key))}: {_text(member)}" for key, member in value if _is_flat(member)]
        entry = next(filter(is_entry_line, fields), None)
        has_plan = any(family_named(spaced(key)) in PLANS | GOALS for key, _ in value)
        if len(fields) == len(value) and not (entry and has_plan):
            yield Block(Shape.ROW, plain("; ".join(fields)))
        else:
            yield from _section(entry or "Item", value, depth)


def _section(name: str, value: Json, depth: int) -> Iterator[Block]:
    yield Block(Shape.TAG, name)
    yield from _blocks(value, depth)
    yield Block(Shape.END, name)


def _is_flat(value: Json) -> bool:
    return not isinstance(value, tuple | list)


def _text(value: Json) -> str:
    if isinstance(value, str):
        # Escapes can spell characters that no database stores.
        return tidy(re.sub("[\ud800-\udfff]", "\ufffd", value))
    return json.dumps(value)
