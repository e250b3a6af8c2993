"""A value as it is stored in JSON, and as it is worked with."""

from datetime import date
from decimal import Decimal
from typing import NamedTuple, TypeAlias

Value: TypeAlias = bool | int | float | str


class Quantity(NamedTuple):
    """An amount, or without a currency a bare number."""

    number: Decimal
    currency: str | None = None


Meaning: TypeAlias = bool | Quantity | date | str


def plain(number: Decimal, grouped: bool = False) -> str:
    digits = format(number or Decimal(0), ",f" if grouped else "f")
    return digits.rstrip("0").rstrip(".") if "." in digits else digits


def stored(meaning: Meaning) -> Value:
    if isinstance(meaning, date):
        return meaning.isoformat()
    if not isinstance(meaning, Quantity):
        return meaning
    number, currency = meaning
    if currency:
        return f"{plain(number)} {currency}"
    return int(number) if number == int(number) else float(number)
