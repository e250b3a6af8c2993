"""A document's text with its places, and the draft that each format's reader fills."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from handoffs.formats.documents.limits import MAX_PLACES, MAX_TEXT_CHARACTERS, too_large
from handoffs.formats.text import tidy
from handoffs.rules.visible import clip_middle, one_line

_LONGEST_LABEL = 200
_RAISED_DIGITS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_HALF_A_PAIR = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class Document:
    format: str
    text: str
    places: list[tuple[int, str]]
    unread: list[str]


def place_at(places: Sequence[Sequence[Any]], offset: int) -> str:
    """The label of the place that holds this offset, or "" if there is none."""
    following = bisect_right(places, offset, key=lambda place: place[0])
    return str(places[following - 1][1]) if following else ""


def row_text(cells: Iterable[str]) -> str:
    """One line for a table's row. Empty cells keep their column, except at the end."""
    texts = [" ".join(cell.split()) for cell in cells]
    while texts and not texts[-1]:
        texts.pop()
    return " | ".join(texts)


def raised(superscript: str) -> str:
    """Keeps a footnote mark or an exponent from joining the figure before it: 500¹ is not 5001."""
    return superscript.translate(_RAISED_DIGITS)


class Draft:
    def __init__(self, format: str) -> None:
        self._format = format
        self._parts: list[str] = []
        self._length = 0
        self._places: list[tuple[int, str]] = []
        self._unread: list[str] = []

    @property
    def has_text(self) -> bool:
        return bool(self._parts)

    def add(self, label: str, text: str, gap: str = "\n") -> bool:
        """Appends a part, after `gap`. Says whether it held any text."""
        if self._length + len(text) > MAX_TEXT_CHARACTERS:
            raise too_large(f"holds more than {MAX_TEXT_CHARACTERS:,} characters of text")
        text = _storable(text).rstrip()
        if not text:
            return False
        if self._parts:
            self._parts.append(gap)
            self._length += len(gap)
        self._place(_short(label))
        self._parts.append(text)
        self._length += len(text)
        return True

    def skip(self, label: str) -> None:
        """Notes a part whose content could not be read as text."""
        self._unread.append(_short(label))

    def finish(self) -> Document:
        return Document(self._format, "".join(self._parts), self._places, self._unread)

    def _place(self, label: str) -> None:
        if self._places and self._places[-1][1] == label:
            return
        if len(self._places) == MAX_PLACES:
            raise too_large(f"holds more than {MAX_PLACES:,} lines, rows or paragraphs")
        self._places.append((self._length, label))


def _storable(text: str) -> str:
    if text.isascii() and text.isprintable():
        return text
    return tidy(_HALF_A_PAIR.sub("\ufffd", text))


def _short(label: str) -> str:
    return one_line(clip_middle(label, _LONGEST_LABEL))
