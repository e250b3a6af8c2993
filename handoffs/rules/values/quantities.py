"""Finds the numbers and amounts in a text whose dates are blanked."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cache

from handoffs.rules.values.currencies import ALSO_WORDS, MARK_AFTER, MARK_BEFORE, codes_for
from handoffs.rules.values.digits import IN_WORDS, MOST_DIGITS, POWERS, read_digits, read_words
from handoffs.rules.values.figure import Day, Figure

# The digits of a name start no group: "X-200 450 EUR" costs 450.
_AFTER_NO_NAME = r"(?:(?<=[A-Z]{3})|(?<![^\W\d])(?<![^\W\d][-/])(?<![0-9]:))"
# A group that repeats possessively is atomic too: before 3.11.5, Python keeps what a failed round of it had read.
_SPACED = r"[1-9][0-9]{0,2}(?> [0-9]{3}(?![0-9]))++(?:[.,][0-9]++)?"
_DIGITS = rf"{_AFTER_NO_NAME}{_SPACED}|(?:(?<![^\s€$£(])\.)?[0-9]++(?>[.,'][0-9]++)*+"
_LEAD = rf"(?:(?<![^\s(:=~])(?P<sign>[-+]))?(?:(?<![^\W\d])(?P<mark>{MARK_BEFORE}) {{0,3}}(?P<inner_sign>(?<! )-)?)?\Z"
_LONGEST_LEAD = 9
_POWER = rf"(?:\.--?|,--?)(?![0-9])| ?(?P<power>(?ai:{'|'.join(POWERS)}))(?:(?<=[Mm]io)\.(?= ))?(?!\w)"
_TRAIL = rf" {{0,3}}(?P<mark>{MARK_AFTER})(?![^\W\d])(?=(?P<gap> {{0,3}})(?P<next>[0-9][0-9.,']{{0,30}}|[^\W\d])?)"
# What may touch a number without making it a name, as 3D, 2nd and 4f9a are.
_UNIT = r"(?!(?:st|nd|rd|th)\b)(?:[a-zµ][A-Za-z]{0,7}|[KMGT](?:i?B|Hz|bps|Wh?p?)|[AVWLM]h?|Hz|Nm)[²³]?(?!\w)|x[0-9]"
_ATTACHED = r"(?:[^\W\d][-/]?|[0-9]:|#)\Z"

_compiled = cache(re.compile)


def quantities_in(text: str) -> Iterator[Figure]:
    taken = 0  # where the last figure ended
    name_end = -2  # where the digits of the last identifier ended
    for start, end, numbers, in_words in _runs(text):
        if start < taken:
            continue
        figure = _with_marks(text, Figure(start, end, numbers, in_words=in_words), taken)
        continues_name = start == name_end + 1 and text[name_end] in "-/:"
        if numbers and (in_words or (not continues_name and _stands_alone(text, figure, taken))):
            taken = figure.end
            yield figure._replace(days=_day_and_month(text, figure))
        else:
            name_end = end


def _runs(text: str) -> Iterator[tuple[int, int, tuple[Decimal, ...], bool]]:
    for run in _compiled(f"{_DIGITS}|(?P<words>{IN_WORDS})").finditer(text):
        if run["words"]:
            yield run.start(), run.end(), (read_words(run[0]),), True
        elif (numbers := read_digits(run[0])) or "," not in run[0]:
            yield run.start(), run.end(), numbers, False
        else:  # a list or a row of CSV, such as 24,12500,3
            for cell in _compiled("[^,]+").finditer(text, run.start(), run.end()):
                yield cell.start(), cell.end(), read_digits(cell[0]), False


def _with_marks(text: str, bare: Figure, taken: int) -> Figure:
    """Takes in the sign, the currency and a word such as "million"."""
    start, end, numbers = bare.start, bare.end, bare.numbers
    before: tuple[str, ...] = ()
    if not bare.in_words and (lead := _compiled(_LEAD).search(text, max(taken, start - _LONGEST_LEAD), start)):
        start, before = lead.start(), codes_for(lead["mark"] or "")
        if "-" in (lead["sign"], lead["inner_sign"]):
            numbers = tuple(-number for number in numbers)
    power = _compiled(_POWER).match(text, end)
    after, marked_end = _currency_after(text, power.end() if power else end, bare, before)
    if power and (before or after or _scales_a_bare_number(power[0], bare)):
        end = power.end()
        numbers = tuple(number.scaleb(POWERS.get((power["power"] or "").lower(), 0)) for number in numbers)
        numbers = tuple(number for number in numbers if number.adjusted() < MOST_DIGITS)
    return Figure(start, marked_end if after else end, numbers, after or before, in_words=bare.in_words)


def _scales_a_bare_number(suffix: str, bare: Figure) -> bool:
    """Without a currency, 5m is a length, 4K a screen and 300 K a temperature."""
    return suffix not in ("m", " m", " M", " K") and not (suffix in ("K", "M") and bare.end - bare.start == 1)


def _currency_after(text: str, position: int, bare: Figure, before: tuple[str, ...]) -> tuple[tuple[str, ...], int]:
    trail = _compiled(_TRAIL).match(text, position)
    if not trail:
        return (), position
    codes, following = codes_for(trail["mark"]), trail["next"] or ""
    if following[:1].isdigit() and _compiled(MARK_BEFORE).fullmatch(trail["mark"]):
        # Between two numbers, as in "2 EUR 500", the mark goes with the one that it touches, or else the longer.
        touches_this = text[position] != " "
        longer_follows = len(following.rstrip(".,")) > position - bare.start
        if not touches_this and (before or not trail["gap"] or longer_follows):
            return (), position
    if (following and trail["mark"] in ALSO_WORDS) or (before and not set(codes) <= set(before)):
        return (), position
    return codes, trail.end()


def _stands_alone(text: str, figure: Figure, taken: int) -> bool:
    """Whether it is no part of an identifier or a time of day."""
    before = text[max(0, figure.start - 2) : figure.start]
    after = text[figure.end : figure.end + 12]
    if figure.currencies and not text[figure.start].isdigit():
        return True
    # The second of 120x80 or 10kg-20kg.
    second = taken and re.fullmatch("x|[A-Za-z]{0,3}[-/]", text[taken : min(figure.start, taken + 5)])
    if re.search(_ATTACHED, before) and not second:
        return False
    return bool(figure.currencies) or not re.match(r"\w|:[0-9]", after) or bool(re.match(_UNIT, after))


def _day_and_month(text: str, figure: Figure) -> tuple[Day, ...]:
    """The German "bis 15.10." looks like a number at the end of a sentence."""
    match = re.fullmatch(r"([0-9]{1,2})\.([0-9]{1,2})\.", text[figure.start : figure.end + 1])
    return (day,) if match and (day := Day(None, int(match[2]), int(match[1]))).exists() else ()
