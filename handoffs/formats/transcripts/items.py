"""A record found in a transcript."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Item:
    key: str  # by which a later import knows it
    record: dict[str, Any]
    topic: str | None = None  # it replaces what an earlier import said on this
