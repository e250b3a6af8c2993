"""A record found in a transcript."""

from dataclasses import dataclass
from typing import Any

# The topic of a subagent's goal, which no person typed.
PARENTS_GOAL = "parent's goal"


@dataclass(frozen=True)
class Item:
    key: str  # by which a later import knows it
    record: dict[str, Any]
    topic: str | None = None  # it replaces what an earlier import said on this
