"""JMESPath's sum, avg, max and min, as a person means them: 0.1 + 0.2 is 0.3, and "900 EUR" is below "1000 EUR"."""

from collections.abc import Callable
from decimal import Decimal, localcontext
from functools import partial
from typing import Any

from handoffs.rules.record_types.faults import Stopwatch, found
from handoffs.rules.values import Incomparable, Value
from handoffs.rules.values.meaning import meaning_of, sort_of_meaning
from handoffs.rules.values.stored import Quantity, stored


def _meanings(values: list[Any], sorts: tuple[str, ...], watch: Stopwatch) -> list[Any]:
    meanings, first_unit = [], None
    for value in values:
        watch.check()
        meaning = "" if isinstance(value, list | dict) else meaning_of(value)
        if (sort := sort_of_meaning(meaning)) not in sorts:
            raise Incomparable(f"Found {found(value)} among the values, which is no {' or '.join(sorts)}.")
        unit = (sort, meaning.currency if isinstance(meaning, Quantity) else None)
        if unit != (first_unit := first_unit or unit):
            raise Incomparable(f"Found {found(values[0])} and {found(value)}, which are not of one sort or currency.")
        meanings.append(meaning)
    return meanings


def _sum(values: list[Any], watch: Stopwatch, *, mean: bool = False) -> Value:
    quantities = _meanings(values, ("number", "amount"), watch)
    with localcontext(prec=56, Emax=300):
        total = sum((quantity.number for quantity in quantities), Decimal(0))
        number = round(total / len(values), 12) if mean else total
    return stored(Quantity(number, quantities[0].currency))


def _extreme(pick: Callable[[list[Any]], Any], values: list[Any], watch: Stopwatch) -> Any:
    meanings = _meanings(values, ("number", "amount", "date"), watch)
    return values[meanings.index(pick(meanings))]


TOTALS: dict[str, Callable[[list[Any], Stopwatch], Any]] = {
    "sum": _sum,
    "avg": partial(_sum, mean=True),
    "max": partial(_extreme, max),
    "min": partial(_extreme, min),
}
