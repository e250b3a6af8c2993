"""What a delegation may ask, whom it is for, and how its ask and result are kept."""

import json
import re
import unicodedata
from bisect import bisect
from collections.abc import Iterator, Mapping, Sequence
from enum import StrEnum
from itertools import accumulate
from typing import Any

from handoffs.rules.actions import covers
from handoffs.rules.kinds import Status
from handoffs.rules.tokens import MAX_BYTES, estimate_tokens
from handoffs.rules.visible import one_line, storable

MAX_DEPTH = 10
# How many runs a delegate gets, with nothing new for it, before a person is asked.
MOST_TRIES = 3
MAX_OBJECT_BYTES = 1_000_000
# The share of a child's handover that its ask may take.
_ASK_SHARE = 0.3
_LONGEST_PATH, _DEEPEST_PATH = 1000, 50
# While one of these stands, another delegation from the same task may be the same work.
STANDING = frozenset({Status.OPEN, Status.COMPLETED})
# A task's counter of the completed delegations that it has closed.
DEALT_WITH = "dealt_with"
OUTDATED = "Its terms changed while the delegate worked, and this answer may not heed that."
_HALF_A_PAIR = re.compile("[\ud800-\udfff]")
_WHOLE_NUMBER = re.compile("0|[1-9][0-9]{0,8}")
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


def shown_of(ask: str, max_tokens: int) -> str:
    """As much of its start as fits its share of the handover."""

    def is_too_long(length: int) -> bool:
        start = one_line(ask[:length])
        return estimate_tokens(start) > max_tokens * _ASK_SHARE or len(start.encode()) > MAX_BYTES * _ASK_SHARE

    longest = min(len(ask), MAX_BYTES)
    return ask[: bisect(range(1, longest + 1), False, key=is_too_long) if is_too_long(longest) else longest]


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
        yield from leaves(part, (f"{path}.{name}" if path else str(name))[:_LONGEST_PATH])


def enclosing(path: str) -> list[str]:
    """The path, and those of the lists and objects around it. What is cited for one holds for all inside it."""
    return list(accumulate(path.split(".", _DEEPEST_PATH), "{}.{}".format))


def has_place(value: object, path: str) -> bool:
    """Whether a dotted path names a value of the result, or a list or object in it. A key may hold dots itself."""
    for start in enclosing(path):
        if isinstance(value, dict) and start in value:
            part = value[start]
        elif isinstance(value, list) and _WHOLE_NUMBER.fullmatch(start) and int(start) < len(value):
            part = value[int(start)]
        else:
            continue
        if start == path or has_place(part, path[len(start) + 1 :]):
            return True
    return False
