"""Values for people, in spellings that read back as the same value."""

from collections.abc import Sequence
from datetime import date

from handoffs.rules.values.currencies import SYMBOLS
from handoffs.rules.values.dates import NAMED_YEARS, SHORT_MONTHS
from handoffs.rules.values.digits import read_digits
from handoffs.rules.values.meaning import meaning_of
from handoffs.rules.values.stored import Meaning, Quantity, Value, plain


def show(value: Value | Sequence[Value]) -> str:
    if isinstance(value, list | tuple):
        return ", ".join(map(show, value))
    meaning = meaning_of(value)
    # "NO" may be Norway and "3.10" a version, so only dates and amounts are respelled.
    respelled = isinstance(meaning, date) or (isinstance(meaning, Quantity) and meaning.currency)
    return value if isinstance(value, str) and not respelled else show_meaning(meaning)


def show_meaning(meaning: Meaning) -> str:
    if isinstance(meaning, bool):
        return "yes" if meaning else "no"
    if isinstance(meaning, date):
        named = f"{meaning.day} {SHORT_MONTHS[meaning.month - 1]} {meaning.year}"
        return named if meaning.year in NAMED_YEARS else meaning.isoformat()
    return _quantity(meaning) if isinstance(meaning, Quantity) else meaning


def _quantity(quantity: Quantity) -> str:
    number, currency = quantity
    digits = plain(number.copy_abs(), grouped=True)
    lacks_a_cent_digit = currency and digits[-2:-1] == "."
    if lacks_a_cent_digit or len(read_digits(digits)) > 1:
        digits += "0"
    sign = "-" if number < 0 else ""
    if currency in SYMBOLS:
        return f"{sign}{SYMBOLS[currency]}{digits}"
    return f"{sign}{digits} {currency}" if currency else f"{sign}{digits}"
