"""Finds the dates in a text."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cache

from handoffs.rules.values.figure import Day, Figure

# English, German, French and Spanish. The first of each is the one that is shown.
_MONTH_NAMES = (
    "jan january januar jänner janvier janv enero ene",
    "feb february februar février fevrier févr fév febrero",
    "mar march märz maerz mär mrz mars marzo",
    "apr april avril avr abril abr",
    "may mai mayo",
    "jun june juni juin junio",
    "jul july juli juillet juil julio",
    "aug august août aout agosto",
    "sep sept september septembre septiembre",
    "oct october oktober okt octobre octubre",
    "nov november novembre noviembre",
    "dec december dezember dez décembre decembre déc diciembre dic",
)
SHORT_MONTHS = tuple(names[:3].title() for names in _MONTH_NAMES)
# Beside a month's name, other four digits are more likely a quantity.
NAMED_YEARS = range(1900, 2200)
_MONTHS = {name: number for number, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}

_MONTH = rf"(?P<month>{'|'.join(sorted(_MONTHS, key=len, reverse=True))})(?![^\W\d])"
_DAY = r"(?P<day>[0-9]{1,2})(?:st|nd|rd|th|er|º)?"
_DAYS = rf"{_DAY}(?:\.?-(?P<last_day>[0-9]{{1,2}})(?:st|nd|rd|th)?)?"
_YEAR = r"(?P<year>(?:19|20|21)[0-9]{2})"
_THEN_YEAR = rf"\.?,?\s{{0,3}}(?:(?:del?|of) )?{_YEAR}"
_END = r"(?!\w|[.:/][0-9]|,[0-9]{3}(?![0-9]))"
_WEEKDAY = r"(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?,? (?:the )?)?"
_SPELLINGS = (
    r"(?P<year>[0-9]{4})(?P<by>[-/.])(?P<month>[0-9]{1,2})(?P=by)(?P<day>[0-9]{1,2})(?:(?=T[0-9])|(?!\w|[-.][0-9]))",
    rf"(?P<day>[0-9]{{1,2}})\. ?(?P<month>[0-9]{{1,2}})\. ?{_YEAR}{_END}",
    rf"(?P<either>[0-9]{{1,2}})(?P<by>[-/])(?P<other>[0-9]{{1,2}})(?P=by){_YEAR}{_END}",
    rf"(?P<either>[0-9]{{1,2}})/(?P<other>[0-9]{{1,2}})/(?P<short_year>[0-9]{{2}}){_END}",
    rf"(?P<day>[0-9]{{2}})\.(?P<month>[0-9]{{2}})\.(?P<short_year>[0-9]{{2}}){_END}",
    rf"{_DAY}(?P<by>[-/]){_MONTH}(?P=by)(?:{_YEAR}|(?P<short_year>[0-9]{{2}})){_END}",
    rf"{_DAYS}\.?\s{{0,3}}(?:(?:of|de) )?{_MONTH}{_THEN_YEAR}{_END}",
    rf"{_MONTH}\.?\s{{1,3}}(?:the )?{_DAYS}(?![0-9]){_THEN_YEAR}{_END}",
    rf"{_DAYS}\.? {{0,3}}(?:(?:of|de) )?{_MONTH}(?!\w)",
    rf"{_MONTH}\.? {{1,3}}(?:the )?{_DAYS}{_END}",
    rf"{_MONTH}{_THEN_YEAR}{_END}",
    rf"(?P<either>[0-9]{{1,2}})/(?P<other>[0-9]{{1,2}}){_END}",
)


@cache
def _patterns() -> list[re.Pattern[str]]:
    start = r"(?<![\w€$£])(?<![0-9][.:/'])"
    return [re.compile(start + _WEEKDAY + spelling, re.IGNORECASE) for spelling in _SPELLINGS]


def dates_in(text: str) -> Iterator[Figure]:
    """In no order. Where two spellings overlap, the fuller one wins."""
    for pattern in _patterns():
        found = [figure for match in pattern.finditer(text) if (figure := _figure(match))]
        text = blanked(text, found)
        yield from found


def blanked(text: str, figures: list[Figure]) -> str:
    """The text with NUL in place of each figure's characters."""
    pieces, position = [], 0
    for figure in sorted(figures):
        pieces += [text[position : figure.start], "\0" * (figure.end - figure.start)]
        position = figure.end
    return "".join(pieces) + text[position:]


def _figure(match: re.Match[str]) -> Figure | None:
    parts = {name: part for name, part in match.groupdict().items() if part}
    year = int(parts["year"]) if "year" in parts else 2000 + int(parts["short_year"]) if "short_year" in parts else None
    numbers: tuple[Decimal, ...] = ()
    if "either" in parts:
        either, other = int(parts["either"]), int(parts["other"])
        days = [Day(year, other, either), Day(year, either, other)]
        if year is None:  # 9/10 may as well be a score
            numbers = (Decimal(either), Decimal(other))
    else:
        month = parts["month"]
        if month == "may" and year is None and re.match(" [a-z]", match.string[match.end() : match.end() + 2]):
            return None
        number = int(month) if month.isdigit() else _MONTHS.get(month.lower(), 0)
        days = [Day(year, number, int(parts[end])) for end in ("day", "last_day") if end in parts]
        days = days or [Day(year, number, None)]
    real = tuple(day for day in dict.fromkeys(days) if day.exists())
    # Only a full spelling is surely meant as a date: 23/24 and 10.15.20 are something else.
    surely_a_date = "year" in parts or (year and "either" in parts)
    return Figure(match.start(), match.end(), numbers, days=real) if real or surely_a_date else None
