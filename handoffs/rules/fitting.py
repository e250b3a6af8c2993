"""Chooses the optional records that fit, without regard to their age."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from handoffs.rules.sections import OPTIONAL, Entry, Section
from handoffs.rules.tokens import estimate_tokens

_REF = re.compile(r"\b([A-Z])[0-9]{1,6}\b")
_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")


@dataclass(frozen=True, slots=True)
class Size:
    tokens: int = 0
    bytes: int = 0

    def __add__(self, other: "Size") -> "Size":
        return Size(self.tokens + other.tokens, self.bytes + other.bytes)

    def __sub__(self, other: "Size") -> "Size":
        return Size(self.tokens - other.tokens, self.bytes - other.bytes)

    def within(self, room: "Size") -> bool:
        return self.tokens <= room.tokens and self.bytes <= room.bytes


class Ruler:
    """Measures lines with every ref at one width: O9 must not fit where O10 would not, or age would count."""

    def __init__(self, refs: Iterable[str]) -> None:
        self.digits = max(2, max(map(len, refs), default=0) - 1)

    def ageless(self, line: str) -> str:
        return _REF.sub(lambda ref: ref[1] + "0" * max(self.digits, len(ref[0]) - 1), line)

    def size(self, *lines: str) -> Size:
        text = "".join(f"{self.ageless(line)}\n" for line in lines)
        return Size(estimate_tokens(text), len(text.encode()))


@dataclass
class _Queue:
    """One section's records in the order that they are kept."""

    heading: Size  # still to pay for: nothing once the section has a line
    waiting: list[tuple[Entry, Size]]

    def need(self) -> Size:
        return sum((size for _, size in self.waiting), self.heading)

    def take(self, room: Size, kept: list[Entry]) -> Size:
        """Keeps what fits, and returns the room that is left."""
        passed_over = []
        for entry, size in self.waiting:
            if (size + self.heading).within(room):
                room -= size + self.heading
                self.heading = Size()
                kept.append(entry)
            else:
                passed_over.append((entry, size))
        self.waiting = passed_over
        return room


def fit(optional: Sequence[Entry], room: Size, ruler: Ruler, headed: set[Section]) -> list[Entry]:
    """Each section gets an equal share, and passes on what it does not need."""
    queues = []
    for section in OPTIONAL:
        entries = sorted((e for e in optional if e.section == section), key=lambda e: _precedence(e, ruler))
        if entries:
            heading = Size() if section in headed else ruler.size(section)
            queues.append(_Queue(heading, [(entry, ruler.size(entry.line)) for entry in entries]))

    kept: list[Entry] = []
    modest_first = sorted(queues, key=lambda queue: queue.need().tokens)
    for done, queue in enumerate(modest_first):
        sharing = len(queues) - done
        share = Size(room.tokens // sharing, room.bytes // sharing)
        room -= share - queue.take(share, kept)
    for queue in queues:
        room = queue.take(room, kept)
    return kept


def _precedence(entry: Entry, ruler: Ruler) -> tuple[int, bytes, str]:
    fact = entry.fact
    undated = _DATE.sub("", ruler.ageless(entry.line))
    return entry.rank, hashlib.sha256(f"{fact.kind} {fact.text}".encode()).digest(), undated
