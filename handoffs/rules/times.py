"""Times as programs send them, and what becomes of a record when its time is up."""

import re
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from typing import Any

from handoffs.rules.kinds import Kind, Status

_DURATION = re.compile(r"([0-9]{1,9}(?:\.[0-9]{1,6})?) ?([smhdw])", re.IGNORECASE | re.ASCII)
_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 604800}
_FURTHEST = timedelta(days=36500)


def is_duration(value: str) -> bool:
    return bool(_DURATION.fullmatch(value.strip()))


def parse_time(value: str, now: datetime) -> datetime:
    """Reads RFC 3339, or a duration from now such as 45s, 20m, 2h or 7d."""
    if duration := _DURATION.fullmatch(value.strip()):
        ahead = timedelta(seconds=min(float(duration[1]) * _SECONDS[duration[2].lower()], 1e10))
    else:
        try:
            moment = datetime.fromisoformat(value.strip().upper())
        except ValueError:
            raise ValueError("Give a duration such as 20m, 2h or 7d, or a time such as 2027-10-01T17:00:00Z.") from None
        if moment.tzinfo is None:
            raise ValueError("Give the time with its zone, such as 2027-10-01T17:00:00Z, or a duration such as 7d.")
        ahead = moment - now
    if abs(ahead) > _FURTHEST:
        raise ValueError("Give a time within 100 years.")
    return now + ahead


def stamp(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat().replace("+00:00", "Z")


def status_at(now: datetime, kind: str, status: str, due_at: datetime | None, fields: Mapping[str, Any]) -> str:
    """Reads and the expiry job both ask here, so an overdue record is never served as current."""
    if due_at is None or due_at > now:
        return status
    if kind == Kind.ACTION:
        return Status.UNKNOWN
    return Status.DEFAULTED if kind == Kind.QUESTION and fields.get("default") else Status.EXPIRED
