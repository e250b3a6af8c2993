"""Reads a value as a person types it."""

from collections.abc import Sequence

from handoffs.rules.values.meaning import BOOLEANS, evident_figure, readings_of, sort_of_meaning
from handoffs.rules.values.scanning import sole_figure, tidy
from handoffs.rules.values.showing import show
from handoffs.rules.values.stored import Meaning, Value, stored

_ANSWERS = BOOLEANS | {"y": True, "ja": True, "oui": True, "sí": True, "n": False, "nein": False, "non": False}
_ADVICE = {
    "date": "Give a date with its day, month and year, such as 1 Oct 2027.",
    "amount": "Give one amount and nothing else, such as €12,500 or 12500 EUR.",
    "number": "Give one number without its unit, such as 24 or 12,500.",
    "boolean": "Give yes or no.",
    "text": "Give some text.",
    None: "Give a value, such as 1 Oct 2027, €12,500, 24 or yes.",
}


class Ambiguous(ValueError):
    def __init__(self, typed: str, readings: Sequence[Value]) -> None:
        super().__init__(typed, readings)
        self.readings = list(readings)

    def __str__(self) -> str:
        return f"Does {self.args[0]} mean {' or '.join(map(show, self.readings))}? Type the one that you mean."


def read_typed(typed: str, sort: str | None = None) -> Value:
    """Guesses the sort if none is given. Raises ValueError with a sentence for the person who typed."""
    if sort not in _ADVICE:
        raise ValueError("The sort of a value is date, amount, number, text or boolean.")
    text = tidy(typed)
    readings = _readings(text, sort) if text else ()
    if not readings:
        raise ValueError(_ADVICE[sort])
    if len(readings) > 1:
        raise Ambiguous(text, [stored(reading) for reading in readings])
    return stored(readings[0])


def _readings(text: str, sort: str | None) -> Sequence[Meaning]:
    if sort == "text":
        return [text]
    if sort == "boolean":
        answer = _ANSWERS.get(text.lower().removesuffix("."))
        return [] if answer is None else [answer]
    figure = sole_figure(text) if sort else evident_figure(text)
    if figure and not figure.numbers and not figure.days and sort in ("date", None):
        raise ValueError(f"There is no such date as {text.removesuffix('.')}. Check the day and the month.")
    if sort is None:
        return readings_of(text) or [text]
    readings = figure.readings() if figure else []
    return [reading for reading in readings if (sort_of_meaning(reading) == "date") == (sort == "date")]
