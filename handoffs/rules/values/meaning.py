"""What a value says, whether it is in its stored spelling or a loose one."""

import math
import re
from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from functools import lru_cache

from handoffs.rules.values.currencies import CODES
from handoffs.rules.values.figure import Figure
from handoffs.rules.values.scanning import sole_figure, tidy
from handoffs.rules.values.stored import Meaning, Quantity, Value, stored

BOOLEANS = {"yes": True, "true": True, "no": False, "false": False}
# Without zeros at the end: "12.500 EUR" was more likely copied from a German offer than meant as 12.5.
_STORED_AMOUNT = r"(-?(?:0|[1-9][0-9]{0,27})(?:\.[0-9]{0,27}[1-9])?) ([A-Z]{3})"


def meaning_of(value: object) -> Meaning:
    """A string that says nothing else, or more than one thing, is text."""
    if isinstance(value, bool):
        return value
    if isinstance(value, int):
        return Quantity(Decimal(value))
    if isinstance(value, float) and math.isfinite(value):
        return Quantity(Decimal(repr(value)))
    readings = readings_of(str(value))
    return readings[0] if len(readings) == 1 else str(value)


def readings_of(text: str) -> Sequence[Meaning]:
    """All that a string can say other than text."""
    return _short_readings(text) if len(text) <= 200 else ()


@lru_cache(maxsize=4096)
def _short_readings(text: str) -> Sequence[Meaning]:
    text = tidy(text)
    if text.lower() in BOOLEANS:
        return (BOOLEANS[text.lower()],)
    if (amount := re.fullmatch(_STORED_AMOUNT, text)) and amount[2] in CODES:
        return (Quantity(Decimal(amount[1]), amount[2]),)
    figure = evident_figure(text)
    return tuple(figure.readings()) if figure else ()


def evident_figure(text: str) -> Figure | None:
    """The postcode 01234 and the name "Seven" are numbers only where a number is asked for."""
    if re.fullmatch("0[0-9]+", text) or not any(map(str.isdigit, text)):
        return None
    return sole_figure(text)


def sort_of(value: Value | Sequence[Value]) -> str:
    """One of boolean, date, amount, number and text. A list has the sort of its members, or else is text."""
    if isinstance(value, list | tuple):
        sorts = {sort_of(member) for member in value}
        return sorts.pop() if len(sorts) == 1 else "text"
    return sort_of_meaning(meaning_of(value))


def sort_of_meaning(meaning: Meaning) -> str:
    if isinstance(meaning, Quantity):
        return "amount" if meaning.currency else "number"
    return "boolean" if isinstance(meaning, bool) else "date" if isinstance(meaning, date) else "text"


def currency_of(value: Value | Sequence[Value]) -> str | None:
    if isinstance(value, list | tuple):
        codes = {currency_of(member) for member in value}
        return codes.pop() if len(codes) == 1 else None
    meaning = meaning_of(value)
    return meaning.currency if isinstance(meaning, Quantity) else None


def with_currency(value: Value, code: str | None) -> Value:
    meaning = meaning_of(value)
    if not code or not isinstance(meaning, Quantity) or meaning.currency:
        return value
    if code.upper() not in CODES:
        raise ValueError("Give the currency as its three-letter code, such as EUR or USD.")
    return stored(Quantity(meaning.number, code.upper()))
