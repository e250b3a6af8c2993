"""What a delegation may ask, whom it is for, and how its ask and result are kept."""

import json
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from enum import StrEnum
from typing import Any

from handoffs.rules.actions import covers
from handoffs.rules.kinds import Status
from handoffs.rules.visible import storable

MAX_DEPTH = 10
# How many runs a delegate gets, with nothing new for it, before a person is asked.
MOST_TRIES = 3
MAX_OBJECT_BYTES = 1_000_000
# An ask of this many characters is shown whole, and leaves half of a handover's default budget for the rest.
ASK_SHOWN = 2000
# While one of these stands, another delegation from the same task may be the same work.
STANDING = frozenset({Status.OPEN, Status.COMPLETED})
# A task's counter of the completed delegations that it has closed.
DEALT_WITH = "dealt_with"
_HALF_A_PAIR = re.compile("[\ud800-\udfff]")
_INDEX = re.compile(r"\[([0-9]+)\]")


class Sending(StrEnum):
    """How far a job has got with a delegation to an endpoint."""

    WAITING = "waiting"
    SENT = "sent"
    UNKNOWN = "unknown"
    INPUT_REQUIRED = "input_required"


def name_key(name: str) -> str:
    """The same for "Sourcing Agent" and "sourcing_agent"."""
    folded = unicodedata.normalize("NFKC", name).casefold()
    return ("".join(char for char in folded if unicodedata.category(char)[0] in "LMN") or folded.strip())[:200]


def as_text(value: Mapping[str, Any]) -> str:
    """Kept as text, since PostgreSQL's JSON would reorder the keys, respell the numbers and refuse a NUL."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"), allow_nan=False)
    # Written out, as in any other text: strict readers refuse JSON that holds one.
    return _HALF_A_PAIR.sub(lambda half: f"\\{storable(half[0])}", text)


def narrowed(wanted: Sequence[str] | None, granted: str) -> list[str]:
    """What a child gets from one of its parent's permissions. None asks for whatever the parent has."""
    if wanted is None or any(covers(verb, granted) for verb in wanted):
        return [granted]
    return [verb for verb in wanted if covers(granted, verb)]


def dotted(path: str) -> str:
    """`suppliers[0].share` and `suppliers.0.share` name the same value."""
    return _INDEX.sub(r".\1", path.strip()).removeprefix("$").strip(".")


def leaves(value: object, path: str = "") -> Iterator[tuple[str, object]]:
    """Each single value of a result, with its dotted path."""
    parts = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    if not isinstance(value, dict | list) or not value:
        yield path, value
    for name, part in parts:
        yield from leaves(part, f"{path}.{name}" if path else str(name))


def enclosing(path: str) -> list[str]:
    """The path, and those of the lists and objects around it. What is cited for one holds for all inside it."""
    return [path, *(path[:at] for at, char in enumerate(path) if char == ".")]
