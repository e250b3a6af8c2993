"""Whether a quote bears out the figures that are claimed from it."""

from collections.abc import Iterable
from datetime import date
from decimal import Decimal

from handoffs.rules.values.currencies import usual
from handoffs.rules.values.figure import Day, Figure
from handoffs.rules.values.meaning import meaning_of
from handoffs.rules.values.scanning import scan
from handoffs.rules.values.stored import Quantity, Value


class _Support:
    """Every reading of some figures, for look-up."""

    def __init__(self, figures: Iterable[Figure]) -> None:
        self.currencies: dict[Decimal, set[str | None]] = {}
        self.days: set[Day] = set()
        for figure in figures:
            for number in figure.numbers:
                self.currencies.setdefault(number, set()).update(figure.currencies or [None])
            self.days.update(figure.days)
        self.parts = {part for day in self.days for part in (day._replace(year=None), day._replace(day=None))}

    def has_number(self, number: Decimal, currencies: tuple[str, ...]) -> bool:
        found = self.currencies.get(number, set())
        return bool(found & {None, *currencies} if currencies else found)

    def has_day(self, day: Day) -> bool:
        return day in self.days or day in self.parts or day._replace(year=None) in self.days

    def has_value(self, value: Value) -> bool:
        meaning = meaning_of(value)
        if isinstance(meaning, Quantity):
            return self.has_number(meaning.number, (meaning.currency,) if meaning.currency else ())
        return isinstance(meaning, date) and self.has_day(Day(meaning.year, meaning.month, meaning.day))

    def has_figure(self, figure: Figure) -> bool:
        numbers = (self.has_number(number, figure.currencies) for number in figure.numbers)
        return any(numbers) or any(map(self.has_day, figure.days))


def spells(figure: Figure, value: Value) -> bool:
    return _Support([figure]).has_value(value)


def in_quote(value: Value, quote: str) -> bool:
    """Texts and booleans may be put in other words, so they always pass."""
    return isinstance(meaning_of(value), bool | str) or _Support(scan(quote)).has_value(value)


def currency_in_quote(value: Value, quote: str) -> str | None:
    """None if the quote gives the number no currency, or several of which the value names none."""
    meaning = meaning_of(value)
    if not isinstance(meaning, Quantity):
        return None
    marks = {figure.currencies for figure in scan(quote) if meaning.number in figure.numbers}
    if any(meaning.currency in codes for codes in marks):
        return meaning.currency
    found = {code for codes in marks for code in usual(codes)}
    return found.pop() if len(found) == 1 else None


def figures_in(text: str) -> list[str]:
    """As written. Number words are left out: the "one" of "one of them" claims nothing."""
    return [text[figure.start : figure.end] for figure in scan(text) if not figure.in_words]


def missing_figures(text: str, quote: str) -> list[str]:
    quoted = scan(quote)
    support, verbatim = _Support(quoted), {quote[figure.start : figure.end] for figure in quoted}
    unsupported = (figure for figure in scan(text) if not figure.in_words and not support.has_figure(figure))
    return [written for figure in unsupported if (written := text[figure.start : figure.end]) not in verbatim]
