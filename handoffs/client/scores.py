"""Finds a check's score in what it printed."""

import re
from contextlib import suppress

from handoffs.client.limits import MAX_NUMBER
from handoffs.rules.visible import without_colour


def score_in(printed: str, pattern: str) -> float | None:
    """The last match, since a summary comes last: its first group if it has one, else the whole."""
    with suppress(ValueError, TypeError, re.error):
        *_, last = re.finditer(pattern, without_colour(printed), re.MULTILINE)
        score = float(last[1 if last.re.groups else 0])
        return score if abs(score) <= MAX_NUMBER else None
    return None
