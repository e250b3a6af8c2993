"""Masks secrets in text. A hook calls this on every tool call, so nothing is compiled or loaded without a hint."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate

from handoffs.rules.secrets import catalog, patterns
from handoffs.rules.secrets.marks import Found, mark_for

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# A mark can bring a word and a value together that the first pass saw apart.
_MOST_PASSES = 4
_Edit = tuple[int, int, str]
_Finder = Callable[[str], Iterable[Found]]
# The catalog comes second, so that it is loaded only for what our own rules have left.
_ALL_RULES = (patterns.find, catalog.find)


def mask(text: str) -> str:
    """The text with a mark in place of each secret. Masking it again changes nothing."""
    return mask_with_offsets(text, [])[0]


def mask_quickly(text: str) -> str:
    """By our own rules alone, for a text that will meet the catalog before it is spooled or stored."""
    return mask_with_offsets(text, [], finders=(patterns.find,))[0]


def mask_patch(patch: str) -> str:
    """A secret of many lines keeps its number of lines, which `git apply` counts."""
    return mask_with_offsets(patch, [], keep_lines=True)[0]


def mask_with_offsets(
    text: str, offsets: list[int], *, keep_lines: bool = False, finders: tuple[_Finder, ...] = _ALL_RULES
) -> tuple[str, list[int]]:
    """Also says where each of these offsets has moved to."""
    for _ in range(_MOST_PASSES if len(text) >= patterns.SHORTEST_TEXT else 0):
        before = text
        for find in finders:
            if edits := list(_edits(text, _through_colour(find, text), keep_lines)):
                text, offsets = _edited(text, edits), list(_moved(offsets, edits))
        if text == before:
            break
    return text, offsets


def mask_within(value: Any, name: str = "") -> Any:
    """Masks every text in a JSON value. A member's name counts, so `{"password": ...}` is known for what it is."""
    if isinstance(value, str):
        masked = mask(value)
        return _edited(masked, _edits(masked, patterns.find_named(name, masked)))
    if isinstance(value, list):
        return [mask_within(item, name) for item in value]
    if isinstance(value, dict):
        names = {"value": value["name"]} if isinstance(value.get("name"), str) else {}
        return {mask_within(key): mask_within(item, names.get(key, str(key))) for key, item in value.items()}
    return value


def _through_colour(find: _Finder, text: str) -> Iterator[Found]:
    """grep and jq colour a name or a part of a key, and pages and the search show the text without those codes."""
    yield from find(text)
    if "\x1b[" not in text:
        return
    from handoffs.rules.visible import TERMINAL_COLOUR, without_colour

    found = list(find(without_colour(text)))
    put_back, removed = [], 0
    for code in TERMINAL_COLOUR.finditer(text) if found else ():
        put_back.append((code.start() - removed, code.start() - removed, code[0]))
        removed += len(code[0])
    # By its first character, so that a code in front of the secret stays.
    seconds = _moved([start + 1 for start, _, _ in found], put_back)
    ends = _moved([end for _, end, _ in found], put_back)
    for second, end, (_, _, chosen) in zip(seconds, ends, found, strict=True):
        yield second - 1, end, chosen


def _edits(text: str, found: Iterable[Found], keep_lines: bool = False) -> Iterator[_Edit]:
    """Secrets that overlap get one mark."""
    joined: list[Found] = []
    for start, end, chosen in sorted(found):
        if joined and start < joined[-1][1]:
            joined[-1] = joined[-1][0], max(end, joined[-1][1]), chosen or joined[-1][2]
        else:
            joined.append((start, end, chosen))
    for start, end, chosen in joined:
        mark = mark_for(text[start:end], chosen)
        further = text[start:end].split("\n")[1:] if keep_lines else []
        yield start, end, "\n".join([mark, *(line[:1] + mark for line in further)])


def _edited(text: str, edits: Iterable[_Edit]) -> str:
    pieces, done = [], 0
    for start, end, mark in edits:
        pieces += [text[done:start], mark]
        done = end
    return "".join([*pieces, text[done:]])


def _moved(offsets: list[int], edits: list[_Edit]) -> Iterator[int]:
    """One inside a secret moves to the end of its mark."""
    starts = [start for start, _, _ in edits]
    growth = list(accumulate(len(mark) - (end - start) for start, end, mark in edits))
    for offset in offsets:
        last = bisect_left(starts, offset) - 1
        yield max(offset, edits[last][1]) + growth[last] if last >= 0 else offset
