"""What a recovery sets aside, and how an agent's memory has changed since a snapshot."""

from collections import Counter
from typing import NamedTuple

from handoffs.rules.facts import Fact
from handoffs.rules.kinds import Basis, Kind, Status

MAX_SNAPSHOT_BYTES = 1_000_000
REASONING = (Kind.HYPOTHESIS, Kind.NEXT_CHECK, Kind.DECISION, Kind.NOTE, Kind.WORK, Kind.CLAIM)


class Drift(NamedTuple):
    added: list[str]
    removed: list[str]


def is_reasoning(fact: Fact) -> bool:
    """Beliefs and plans. What was seen, quoted or done has happened, whatever state the agent was in."""
    happened = fact.status == Status.DONE or fact.fields.get("basis") == Basis.STATED
    return fact.kind in REASONING and not (happened or fact.fields.get("raised"))


def drift(before: str, after: str) -> Drift:
    """By whole lines, in linear time. A line that has only moved, or is spaced differently, has not changed."""
    return Drift(_only_in(after, before), _only_in(before, after))


def _only_in(text: str, other: str) -> list[str]:
    unmatched = Counter(map(_spaced, other.splitlines()))
    own = []
    for line in text.splitlines():
        words = _spaced(line)
        unmatched[words] -= 1
        if words and unmatched[words] < 0:
            own.append(line.strip())
    return own


def _spaced(line: str) -> str:
    return " ".join(line.lstrip("\ufeff").split())
