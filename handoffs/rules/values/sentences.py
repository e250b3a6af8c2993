"""A rule in words."""

from collections.abc import Mapping
from typing import Any

from handoffs.rules.values.fields import field_label
from handoffs.rules.values.meaning import sort_of
from handoffs.rules.values.showing import show

_WORDS = {
    "<": "is less than",
    "<=": "is at most",
    "=": "is",
    ">=": "is at least",
    ">": "is more than",
    "in": "is one of",
}
_DATE_WORDS = _WORDS | {"<": "is before", "<=": "is on or before", ">=": "is on or after", ">": "is after"}


def comparison_words(op: str, sort: str | None) -> str:
    return (_DATE_WORDS if sort == "date" else _WORDS)[op]


def sentence(rule: Mapping[str, Any]) -> str:
    return f"{field_label(rule['field'])} {comparison_words(rule['op'], sort_of(rule['value']))} {show(rule['value'])}"
