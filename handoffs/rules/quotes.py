"""Finds a quotation in a source's text, however it was wrapped or typeset, but never inside another word or figure."""

import csv
import re
from array import array
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import cached_property
from heapq import merge
from itertools import islice

from handoffs.rules.quote_words import DASH_BETWEEN_LETTERS, Words

Span = tuple[int, int]

# A quotation that is part of this many longer figures or words is given up on, which keeps the cost linear.
_MOST_NEAR_MISSES = 10_000
_GROUPED_FIGURE = re.compile(r"\D{0,4}\d{1,3}[ \xa0\u202f]\d{3}(?!\d)")
_FIGURE_THEN_CELL = re.compile(r"\D{0,4}\d{1,3}\s*+[|\t]")
_RAW_ROW = {",": re.compile(r"[^\d\s],\S|,[^\d\s]"), ";": re.compile(r";\S")}
_LONGEST_ROW = 10_000

_MOST_COMPARED_WORDS = 300
_MOST_VOTES = 20_000
_CANDIDATES = 8
_CLOSE_ENOUGH = 0.5


class Searchable:
    """A text prepared once for many look-ups. A span is a start and an end in the text as given."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._words = Words(text)

    def find(self, quote: str) -> Span | None:
        return next(iter(self.find_all(quote, 1)), None)

    def find_all(self, quote: str, most: int) -> list[Span]:
        """The first `most` places that hold the quotation, in order and not overlapping."""
        if not re.search(r"[^\W_]", quote):
            return []
        grouped = bool(_GROUPED_FIGURE.match(quote.strip()))
        searches = [self._search(line, cells, grouped) for line, cells in _readings(quote).items()]
        return list(islice(_apart(merge(*searches)), max(most, 0)))

    def nearest(self, passage: str) -> Span | None:
        """The part of this text that most resembles a passage of an older version, if half their words agree."""
        if exact := self.find(passage):
            return exact
        wanted = Words(passage).line.split()
        compared = wanted[:_MOST_COMPARED_WORDS]
        scored = [self._compare(compared, start) for start in self._likely_starts(compared)]
        score, first, last = max(scored, key=lambda result: (result[0], -result[1]), default=(0.0, 0, 0))
        if score < _CLOSE_ENOUGH:
            return None
        return self._words.span(first, min(last + len(wanted) - len(compared), len(self._words) - 1))

    def _search(self, line: str, cells: int, grouped: bool) -> Iterator[Span]:
        words, misses, length = self._words, 0, line.count(" ") - 1
        at = words.line.find(line)
        while at >= 0 and misses < _MOST_NEAR_MISSES:
            first = bisect_left(words.offsets, at)
            last = first + length - 1
            start, end = words.span(first, last)
            if (
                words.can_start(first)
                and words.can_end(last)
                and self._text.count("|", start, end) >= cells - 1
                # 12 500 is one figure, and the cells 12 | 500 are two.
                and not (grouped and _FIGURE_THEN_CELL.match(self._text, start, end))
            ):
                yield start, end
                at += len(line) - 1
            else:
                at, misses = at + 1, misses + 1
            at = words.line.find(line, at)

    @cached_property
    def _positions(self) -> "dict[str, array[int]]":
        positions: defaultdict[str, array[int]] = defaultdict(lambda: array("I"))
        for index, word in enumerate(self._words.line.split()):
            positions[word].append(index)
        return dict(positions)

    def _likely_starts(self, wanted: list[str]) -> list[int]:
        """Each word of the passage, the rarest first, votes for where the passage would begin."""
        known = [(self._positions[word], at) for at, word in enumerate(wanted) if word in self._positions]
        votes: Counter[int] = Counter()
        left = _MOST_VOTES
        for positions, at in sorted(known, key=lambda pair: len(pair[0])):
            if votes and len(positions) > left:
                break
            votes.update(position - at for position in positions[:left])
            left -= len(positions)
        return [start for start, _ in votes.most_common(_CANDIDATES)]

    def _compare(self, wanted: list[str], start: int) -> tuple[float, int, int]:
        """How alike the passage and the words from about `start` are, with the first and last of those words."""
        slack = len(wanted) // 2 + 2
        results = [(0.0, 0, 0)]
        # With room for insertions, and without: in a table, the room lets a neighbouring row's words in.
        for low, high in ((start, start + len(wanted)), (start - slack, start + len(wanted) + slack)):
            low = max(low, 0)
            found = self._words.between(low, high)
            blocks = SequenceMatcher(None, wanted, found).get_matching_blocks()[:-1]
            if not blocks:
                continue
            head, tail = blocks[0], blocks[-1]
            first = self._widen(low + head.b, head.a, step=-1)
            last = self._widen(low + tail.b + tail.size - 1, len(wanted) - tail.a - tail.size, step=1)
            shared = sum(_weight(wanted[block.a : block.a + block.size]) for block in blocks)
            total = _weight(wanted) + _weight(self._words.between(first, last + 1))
            results.append((2 * shared / max(total, 1), first, last))
        return max(results)

    def _widen(self, index: int, changed: int, step: int) -> int:
        """Takes in the words that replaced the passage's first or last ones: whole, and on the same line."""
        words = self._words
        is_whole = words.can_end if step > 0 else words.can_start
        for taken in range(changed + 8):
            if not 0 <= index + step < len(words):
                break
            start, end = words.span(min(index, index + step), max(index, index + step))
            if is_whole(index) and (taken >= changed or self._text.find("\n", start, end) >= 0):
                break
            index += step
        return index


def _readings(quote: str) -> dict[str, int]:
    """The lines of words that the quotation may stand for, each with the table cells that it must cover."""
    readings = {}
    for delimiter, sign in _RAW_ROW.items():
        if sign.search(quote) and len(quote) <= _LONGEST_ROW:
            rows = list(csv.reader(quote.splitlines(), delimiter=delimiter))
            cells = [cell for row in rows for cell in row if cell]
            readings[Words(" | ".join(cells)).line] = len(cells) - len(rows) + 1
    # Whoever copied it may have moved a line break after a hyphen, or typed one dash for another.
    spellings = {re.sub(r"\s+", space, quote) for space in " \n"} | {
        DASH_BETWEEN_LETTERS.sub(dash, quote) for dash in "-—"
    }
    return readings | {Words(spelling).line: 1 for spelling in {quote, *spellings}}


def _apart(spans: Iterator[Span]) -> Iterator[Span]:
    reached = 0
    for start, end in spans:
        if start >= reached:
            yield start, end
            reached = end


def _weight(words: list[str]) -> int:
    """Punctuation says little about resemblance."""
    return sum(word[-1].isalnum() or len(word) > 1 for word in words)
