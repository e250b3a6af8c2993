"""Whether a value meets a rule."""

import operator
import unicodedata
from collections.abc import Callable, Sequence
from typing import Any

from handoffs.rules.values.meaning import meaning_of, readings_of, sort_of_meaning
from handoffs.rules.values.scanning import tidy
from handoffs.rules.values.showing import show_meaning
from handoffs.rules.values.stored import Meaning, Quantity, Value

_TESTS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    ">=": operator.ge,
    ">": operator.gt,
}
OPS = (*_TESTS, "in")
_SORTS = {"date": "a date", "amount": "an amount", "number": "a number", "text": "text", "boolean": "a yes or no"}


class Incomparable(ValueError):
    """The value neither meets the rule nor fails it. The message tells a buyer why."""


def holds(value: Value, op: str, wanted: Value | Sequence[Value]) -> bool:
    if op not in OPS:
        raise ValueError(f"A rule compares with one of {' '.join(OPS)}.")
    if op == "in":
        return _is_among(meaning_of(value), wanted if isinstance(wanted, list | tuple) else [wanted])
    if isinstance(wanted, list | tuple):
        raise Incomparable("The rule has several values where it needs one.")
    return _compare(meaning_of(value), op, meaning_of(wanted))


def same(a: object, b: object) -> bool:
    if isinstance(a, list | tuple) and isinstance(b, list | tuple):
        return len(a) == len(b) and all(map(same, a, b))
    if a is None or b is None:
        return a is b
    one, other = meaning_of(a), meaning_of(b)
    if isinstance(one, Quantity) and not one.currency:
        one, other = other, one
    try:
        return _compare(one, "=", other)
    except Incomparable:
        return False


def folded(text: str) -> str:
    """Without case and spacing."""
    return "".join(unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", tidy(text)).casefold()).split())


def _is_among(value: Meaning, options: Sequence[object]) -> bool:
    doubts = []
    for option in options:
        try:
            if _compare(value, "=", meaning_of(option)):
                return True
        except Incomparable as doubt:
            doubts.append(doubt)
    if doubts and len(doubts) == len(options):
        raise doubts[0]
    return False


def _compare(value: Meaning, op: str, wanted: Meaning) -> bool:
    if isinstance(value, Quantity) and isinstance(wanted, Quantity):
        if wanted.currency and value.currency != wanted.currency:
            has = f"is in {value.currency}" if value.currency else "has no currency"
            raise Incomparable(f"The value {has}, and the rule is in {wanted.currency}.")
        return _TESTS[op](value.number, wanted.number)
    sort, wanted_sort = sort_of_meaning(value), sort_of_meaning(wanted)
    if sort != wanted_sort or (op != "=" and sort in ("text", "boolean")):
        raise Incomparable(_why_not(value, wanted))
    if isinstance(value, str) and isinstance(wanted, str):
        return folded(value) == folded(wanted)
    return _TESTS[op](value, wanted)


def _why_not(value: Meaning, wanted: Meaning) -> str:
    for side in (value, wanted):
        if isinstance(side, str) and (readings := readings_of(side)):
            return f"{tidy(side)} could mean {' or '.join(map(show_meaning, readings))}."
    sort, wanted_sort = _SORTS[sort_of_meaning(value)], _SORTS[sort_of_meaning(wanted)]
    if sort == wanted_sort:
        return f"The value is {sort}, which cannot be more or less than another."
    return f"The value is {sort}, and the rule needs {wanted_sort}."
