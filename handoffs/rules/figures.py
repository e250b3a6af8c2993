"""A project's figures: what each counts, over which period, and how it is said."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from enum import StrEnum
from statistics import median

from handoffs.rules.phrases import counted
from handoffs.rules.refusals import Invalid
from handoffs.rules.times import is_duration, parse_time

DEFAULT_SINCE = "30d"
_DATE = re.compile(r"[0-9]{4}-[0-9]{1,2}-[0-9]{1,2}")
_HOW = "Give a date such as 2027-03-01, a time such as 2027-03-01T09:00:00Z, or a duration ago such as 7d."
_UNITS = (("day", 86400), ("hour", 3600), ("minute", 60), ("second", 1))


class Figure(StrEnum):
    WAITING = "waiting"
    CORRECTIONS = "corrections"
    REPEATS = "repeats"
    STALE_RESULTS = "stale_results"

    @property
    def heading(self) -> str:
        return _WORDS[self][0]

    @property
    def definition(self) -> str:
        return _WORDS[self][1]


_WORDS = {
    Figure.WAITING: (
        "Time waiting for review",
        "From when a handoff was frozen until a person approved it or sent it back, by the clock. Versions that "
        "replaced one another count as one wait. What the policy approved is not counted.",
    ),
    Figure.CORRECTIONS: (
        "Corrections per handoff",
        "The records that people added, replaced, closed, judged, pinned or settled while a handoff was up for review, "
        "divided by the handoffs that a person decided on. Confirming a proposal or approving an action is not one.",
    ),
    Figure.REPEATS: (
        "Repeats prevented",
        "Counts the times that an agent asked for an action that was done or might have been, or for a delegation "
        "while another stood, and was held back. However often one run asks for the same thing, it counts once.",
    ),
    Figure.STALE_RESULTS: (
        "Stale results refused",
        "Counts the results that were filed after the requirements, or something else that they rest on, had changed.",
    ),
}


@dataclass(frozen=True)
class Period:
    since: datetime | None
    until: datetime

    def __contains__(self, moment: datetime) -> bool:
        return (self.since is None or self.since <= moment) and moment <= self.until


def period_of(since: str, until: str, now: datetime) -> Period:
    """A date is a whole day in UTC."""
    since, until = since.strip() or DEFAULT_SINCE, until.strip()
    start = None if since.lower() == "all" else _moment("since", since, time.min, now)
    end = _moment("until", until, time.max, now) if until else now
    if start and start > end:
        raise Invalid({"since": "The period ends before it begins. Give an earlier start."})
    return Period(start, end)


def _moment(field: str, text: str, of_day: time, now: datetime) -> datetime:
    try:
        if _DATE.fullmatch(text):
            text = datetime.combine(date(*map(int, text.split("-"))), of_day, UTC).isoformat()
        moment = parse_time(text, now)
    except (ValueError, OverflowError):
        raise Invalid({field: _HOW}) from None
    return now - (moment - now) if is_duration(text) else moment


def lasting(period: timedelta) -> str:
    """In its largest unit and the next."""
    seconds = max(0, round(period.total_seconds()))
    at = next((at for at, (_, size) in enumerate(_UNITS) if seconds >= size), len(_UNITS) - 1)
    parts: list[str] = []
    for name, size in _UNITS[at : at + 2]:
        count, seconds = divmod(seconds, size)
        if count or not parts:
            parts.append(counted(count, name))
    return " ".join(parts)


def median_wait(waits: Sequence[timedelta]) -> timedelta:
    return timedelta(seconds=median(wait.total_seconds() for wait in waits))


def of_waiting(waits: Sequence[timedelta], pending: Sequence[timedelta]) -> str:
    """`pending` is how long those that still wait have done so."""
    if not waits:
        told = "No person decided on a handoff."
    elif len(waits) == 1:
        told = f"A person decided on 1 handoff, which had waited {lasting(waits[0])}."
    else:
        told = (
            f"People decided on {len(waits):,} handoffs. The median wait was {lasting(median_wait(waits))}, "
            f"and the longest {lasting(max(waits))}."
        )
    if len(pending) > 1:
        return f"{told} Now {len(pending):,} are waiting, the oldest for {lasting(max(pending))}."
    return f"{told} Now 1 is waiting, for {lasting(pending[0])} so far." if pending else told


def of_corrections(counts: Sequence[int]) -> str:
    if not counts:
        return "With no handoff decided by a person, there is nothing to count."
    if not any(counts):
        return f"The {counted(len(counts), 'handoff')} that a person decided on needed no correction."
    told = f"People made {counted(sum(counts), 'correction')} in {counted(len(counts), 'handoff')}"
    if len(counts) == 1:
        return f"{told}."
    return f"{told}: {round(sum(counts) / len(counts), 2):g} per handoff. {counts.count(0) or 'None'} went uncorrected."


def of_repeats(actions: int, delegations: int) -> str:
    if not actions + delegations:
        return "No agent asked for a repeat."
    kinds = [counted(count, name) for count, name in ((actions, "action"), (delegations, "delegation")) if count]
    return f"{counted(actions + delegations, 'repeat')} {_was(actions + delegations)} prevented: {' and '.join(kinds)}."


def of_stale_results(count: int) -> str:
    return f"{counted(count, 'stale result')} {_was(count)} refused." if count else "No stale result was filed."


def _was(count: int) -> str:
    return "was" if count == 1 else "were"
