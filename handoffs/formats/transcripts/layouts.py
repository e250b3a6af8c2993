"""The entries of a file, whether it holds one JSON value a line or one document. A broken one is None."""

import json
import re
from collections.abc import Callable, Generator, Iterator
from decimal import Decimal
from functools import partial
from itertools import chain
from typing import Any, TextIO

from handoffs.formats.transcripts.events import Entry
from handoffs.formats.transcripts.long_strings import KEPT, shortened

Entries = Generator[tuple[str, Entry | None], None, None]
Layout = Callable[[TextIO], Entries]

# Of one entry, once its long strings are shortened. Both bound the memory that it takes.
_MOST_CHARACTERS = 8_000_000
_MOST_VALUES = 500_000
_DEEPEST = 100
_CHUNK = KEPT // 2
_DECODER = json.JSONDecoder(strict=False)
# Python writes these, and a strict parser would give up on the rest of the document.
_ODDITY = re.compile(r"\\u[dD][89a-fA-F]|NaN|Infinity")
_STRING_OR_NOT_A_NUMBER = re.compile(r'("(?>[^"\\]++|\\.)*+"?)|NaN|-?Infinity', re.DOTALL)
_HALF_A_PAIR = re.compile(r"(\\\\|\\ud[89ab]..\\ud[c-f]..)|\\ud[89a-f]..", re.IGNORECASE)
_PREFACE = re.compile(r"\A(?>\s*+(?://|```)[^\n]*+\n)++")


def without_preface(start: str) -> str:
    """Comments, and the fence around what was copied from a chat."""
    return _PREFACE.sub("", start)


def lines(text: TextIO) -> Entries:
    while line := text.readline(KEPT):
        if len(line) == KEPT and not line.endswith("\n"):
            line = _long_line(line, text)
        if line := line.strip("\ufeff\0 \t\n"):
            try:
                entry = _DECODER.decode(line)
            except (ValueError, RecursionError):
                entry = None
            yield "", entry if isinstance(entry, dict) else None


def _long_line(start: str, text: TextIO) -> str:
    def rest() -> Iterator[str]:
        while chunk := text.readline(_CHUNK):
            yield chunk
            if chunk.endswith("\n"):
                return

    pieces, size, values = [], 0, 0
    for piece in shortened(chain([start], rest())):
        size, values = size + len(piece), values + piece.count(",")
        if size <= _MOST_CHARACTERS and values <= _MOST_VALUES:
            pieces.append(piece)
    return "".join(pieces) if size <= _MOST_CHARACTERS and values <= _MOST_VALUES else "too long"


def document(text: TextIO) -> Entries:
    """The elements of the top list, or of each list in the top object. Its plain members come in the section `$`."""
    import ijson

    events = ijson.basic_parse(_Bytes(text))
    try:
        opening, _ = next(events)
        if opening == "start_array":
            yield from _elements("", events)
        elif opening == "start_map":
            yield from _members(events)
        # Fails if anything follows the document.
        next(events, None)
    except (ijson.JSONError, UnicodeError, ValueError, ArithmeticError):
        yield "$", None


class _Bytes:
    def __init__(self, text: TextIO) -> None:
        self.pieces = shortened(chain([without_preface(text.read(_CHUNK))], iter(partial(text.read, _CHUNK), "")))

    def read(self, size: int) -> bytes:
        piece = next(self.pieces, "") if size else ""
        if _ODDITY.search(piece):
            piece = _STRING_OR_NOT_A_NUMBER.sub(lambda found: found[1] or "null", piece)
            piece = _HALF_A_PAIR.sub(lambda found: found[1] or "\ufffd", piece)
        return piece.encode()


def _members(events: Iterator[tuple[str, Any]]) -> Entries:
    for event, name in events:
        if event == "end_map":
            return
        event, value = next(events)
        if event == "start_array":
            yield from _elements(name, events)
        elif event == "start_map":
            _built(event, events)
        elif event == "string":
            yield "$", {name: value}


def _elements(section: str, events: Iterator[tuple[str, Any]]) -> Entries:
    for event, _ in events:
        if event == "end_array":
            return
        if event == "start_map":
            yield section, _built(event, events)
        elif event == "start_array":
            _built(event, events)


def _built(opening: str, events: Iterator[tuple[str, Any]]) -> Any:
    """The value that has just opened, or None if it is too large. Either way, all its events are used up."""
    from ijson import ObjectBuilder

    builder, depth, size, fits = ObjectBuilder(), 1, 0, True
    builder.event(opening, None)
    for count, (event, value) in enumerate(events):
        if value is None:
            depth += event.startswith("start_") - event.startswith("end_")
        elif isinstance(value, str):
            size += len(value)
        elif isinstance(value, Decimal):
            value = float(value)
        if fits := fits and size <= _MOST_CHARACTERS and count <= _MOST_VALUES and depth <= _DEEPEST:
            builder.event(event, value)
        if not depth:
            break
    return builder.value if fits else None
