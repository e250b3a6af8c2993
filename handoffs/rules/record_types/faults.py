"""How a fault is named and gathered, and how long the search for faults may take."""

import json
import time
from collections.abc import Iterable
from typing import TypeAlias

from handoffs.rules.visible import one_line

Place: TypeAlias = tuple[str | int, ...]
Fault: TypeAlias = tuple[Place, str]

MOST_FAULTS = 1_000
MOST_SECONDS = 4


class OutOfTime(Exception):
    pass


class Stopwatch:
    """A check holds the task's lock. Only this thread's work counts, so a busy server refuses nothing more."""

    def __init__(self) -> None:
        self._end = time.thread_time() + MOST_SECONDS
        self._earliest_end = time.monotonic() + MOST_SECONDS

    def check(self) -> None:
        # The wall clock is far cheaper to read.
        if time.monotonic() > self._earliest_end and time.thread_time() > self._end:
            raise OutOfTime


def clipped(text: str, limit: int) -> str:
    return one_line(text if len(text) <= limit else f"{text[:limit]}…")


def found(value: object) -> str:
    """As it was sent, so that "30" is told from 30."""
    if isinstance(value, list):
        return f"a list of {len(value):,}" if value else "an empty list"
    return "an object" if isinstance(value, dict) else spelled(value)


def spelled(value: object, limit: int = 80) -> str:
    return clipped(json.dumps(value[: limit + 1] if isinstance(value, str) else value, ensure_ascii=False), limit)


def listed(values: list[object]) -> str:
    more = f" and {len(values) - 20:,} more" if len(values) > 20 else ""
    return ", ".join(map(spelled, values[:20])) + more


def dotted(*place: str | int) -> str:
    return clipped(".".join(map(str, place)), 600)


def gather(root: str, faults: Iterable[Fault]) -> dict[str, str]:
    """By field, with all that is wrong with each. A search that is cut short is itself a fault."""
    told: dict[str, dict[str, None]] = {}
    unfinished = ""
    try:
        for count, (place, message) in enumerate(faults):
            if count == MOST_FAULTS:
                unfinished = f"Only the first {MOST_FAULTS:,} faults are listed. Mend them, and the rest will be."
                break
            told.setdefault(dotted(root, *place), {})[message] = None
    except OutOfTime:
        unfinished = f"Checking this took more than the limit of {MOST_SECONDS} seconds. Send less."
    except RecursionError:
        unfinished = "This is nested too deeply to be checked."
    if unfinished:
        told.setdefault(root, {})[unfinished] = None
    return {field: " ".join(messages) for field, messages in told.items()}
