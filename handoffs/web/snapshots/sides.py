"""A snapshot beside a later memory, line by line, in linear time."""

from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, zip_longest
from typing import NamedTuple

from handoffs.rules.changes import Mark, word_marks
from handoffs.rules.snapshots import drift
from handoffs.rules.visible import clip_middle

_CONTEXT = 3
_LONGEST_CHANGE = 1500
_LONGEST_UNCHANGED = 400


class Pair(NamedTuple):
    before: str
    after: str
    changed: bool = False
    folded: int = 0  # it stands for this many unchanged lines

    @property
    def marks(self) -> list[tuple[Mark, str]]:
        """Worked out only for the lines that a page shows."""
        found = word_marks(self.before, self.after)
        return [(m, clip_middle(text, _LONGEST_UNCHANGED if m == "same" else _LONGEST_CHANGE)) for m, text in found]


@dataclass(frozen=True)
class Sides:
    pairs: list[Pair]
    removed: int
    added: int


def side_by_side(before: str, after: str) -> Sides:
    found = drift(before, after)
    pairs = _folded(_paired(_marked(before, found.removed), _marked(after, found.added)))
    return Sides(list(pairs), len(found.removed), len(found.added))


def _marked(text: str, own: list[str]) -> deque[tuple[str, bool]]:
    """From the end, since of several equal lines `drift` names the last."""
    left, lines = Counter(own), deque[tuple[str, bool]]()
    for line in reversed(text.splitlines()):
        if bare := line.strip():
            if changed := left.get(bare, 0) > 0:
                left[bare] -= 1
            lines.appendleft((line, changed))
    return lines


def _paired(before: deque[tuple[str, bool]], after: deque[tuple[str, bool]]) -> Iterator[tuple[str, str, bool]]:
    while before or after:
        for old, new in zip_longest(_changed_run(before), _changed_run(after), fillvalue=""):
            yield old, new, True
        while (before or after) and not (before and before[0][1]) and not (after and after[0][1]):
            yield before.popleft()[0] if before else "", after.popleft()[0] if after else "", False


def _changed_run(lines: deque[tuple[str, bool]]) -> Iterator[str]:
    while lines and lines[0][1]:
        yield lines.popleft()[0]


def _folded(pairs: Iterator[tuple[str, str, bool]]) -> Iterator[Pair]:
    for changed, some in groupby(pairs, key=lambda pair: pair[2]):
        run = list(some)
        if not changed and len(run) > 2 * _CONTEXT + 1:
            yield from (Pair(*pair) for pair in run[:_CONTEXT])
            yield Pair("", "", folded=len(run) - 2 * _CONTEXT)
            run = run[-_CONTEXT:]
        yield from (Pair(*pair) for pair in run)
