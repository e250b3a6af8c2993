"""A number, amount or date as it stands in a text, with every way to read it."""

from datetime import date
from decimal import Decimal
from typing import NamedTuple

from handoffs.rules.values.currencies import usual
from handoffs.rules.values.stored import Quantity


class Day(NamedTuple):
    """A date that may lack its year or its day."""

    year: int | None
    month: int
    day: int | None

    def exists(self) -> bool:
        leap_year = 2000
        try:
            date(leap_year if self.year is None else self.year, self.month, 1 if self.day is None else self.day)
        except ValueError:
            return False
        return True

    def whole(self, usual_year: int | None = None) -> date | None:
        year = self.year or usual_year
        return date(year, self.month, self.day) if year and self.day and self._replace(year=year).exists() else None


class Figure(NamedTuple):
    """One with neither numbers nor days is a date that does not exist."""

    start: int
    end: int
    numbers: tuple[Decimal, ...] = ()
    currencies: tuple[str, ...] = ()
    days: tuple[Day, ...] = ()
    in_words: bool = False

    def readings(self) -> list[Quantity | date]:
        """What it can mean with nothing else to go by."""
        codes = usual(self.currencies) or (None,)
        dates = [whole for day in self.days if (whole := day.whole())]
        return [*(Quantity(number, code) for number in self.numbers for code in codes), *dates]
