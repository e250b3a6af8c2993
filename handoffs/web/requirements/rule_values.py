"""A criterion's rule as a person types it, and keeping its wording in step."""

import re
from collections.abc import Iterator, Mapping
from datetime import date
from typing import Any, NamedTuple

from handoffs.rules import values
from handoffs.rules.suggestions import restate
from handoffs.rules.values.meaning import meaning_of
from handoffs.rules.values.quotes import spells
from handoffs.rules.values.scanning import scan
from handoffs.rules.values.stored import stored

Rule = Mapping[str, Any]
MOST_VALUES = 100
_DATE = "date"
_FIGURES = ("date", "amount", "number")
_ORDERS = ("<", "<=", ">=", ">")
COMPARISONS = [
    ("", "Choose…"),
    ("A date", [(f"{_DATE}{op}", values.comparison_words(op, "date")) for op in _ORDERS]),
    ("An amount or a number", [(op, values.comparison_words(op, None)) for op in _ORDERS]),
    ("Anything", [(op, values.comparison_words(op, None)) for op in ("=", "in")]),
]
_MOST_CHOICES = 6
_WITH_UNIT = re.compile(r"(?P<number>\d[\d.,]{0,20}) ?(?P<unit>[^\W\d_]{2,20})")


class Choice(NamedTuple):
    label: str
    retyped: dict[str, str]  # the boxes that it fills in anew


class Unsure(ValueError):
    """Only the person can say which is meant. The choices are keyed by the answer that picks each."""

    def __init__(self, question: str, choices: dict[str, Choice]) -> None:
        super().__init__(question)
        self.choices = choices


def as_typed(rule: Rule) -> dict[str, str]:
    value, op = rule["value"], rule["op"]
    dated = op in _ORDERS and values.sort_of(value) == "date"
    shown = _listed([values.show(one) for one in value]) if op == "in" else values.show(value)
    return {"field": values.field_label(rule["field"]), "comparison": f"{_DATE}{op}" if dated else op, "value": shown}


def op_of(comparison: str) -> str:
    return comparison.removeprefix(_DATE)


def read_value(typed: str, comparison: str, before: Any = None) -> Any:
    """`before` is the value that the same field had: it lends its sort and its currency."""
    parts = _parts(typed) if comparison == "in" else [typed]
    if not 0 < len(parts) <= MOST_VALUES:
        raise ValueError(f"Give 1 to {MOST_VALUES} values, with commas between them.")
    read = []
    for at, part in enumerate(parts):
        try:
            read.append(_read_one(part, comparison, before))
        except values.Ambiguous as doubt:
            shown = [values.show(reading) for reading in doubt.readings]
            choices = {one: Choice(one, {"value": "; ".join([*parts[:at], one, *parts[at + 1 :]])}) for one in shown}
            raise Unsure(f"Which do you mean by {part}?", choices) from None
    if ";" not in typed and len({values.sort_of(one) for one in read}) > 1:
        raise ValueError("These are not all of one sort. Put a semicolon between one value and the next.")
    return read if comparison == "in" else read[0]


def _read_one(typed: str, comparison: str, before: Any) -> values.Value:
    if comparison.startswith(_DATE):
        return values.read_typed(typed, "date")
    value, sort_before = values.read_typed(typed), None if before is None else values.sort_of(before)
    if values.sort_of(value) not in _FIGURES and (comparison in _ORDERS or sort_before in _FIGURES):
        value = _read_figure(typed, sort_before if sort_before in _FIGURES else "number")
    return value if before is None else values.with_currency(value, values.currency_of(before))


def _read_figure(typed: str, sort: str) -> values.Value:
    try:
        return values.read_typed(typed, sort)
    except ValueError as problem:
        found = _WITH_UNIT.fullmatch(typed.strip())
        if sort != "number" or not found or isinstance(problem, values.Ambiguous):
            raise
        advice = f"Give only {found['number']} here, and put the unit in “What to check”: add “in {found['unit']}”."
        raise ValueError(advice) from None


def _parts(typed: str) -> list[str]:
    """A comma between digits belongs to a number, unless the whole then reads as no number."""
    if ";" in typed:
        return [part.strip() for part in typed.split(";") if part.strip()]
    parts = [part.strip() for part in re.split(r"(?<!\d),|,(?!\d)", typed) if part.strip()]
    return [piece for part in parts for piece in ([part] if _is_one_value(part) else part.split(","))]


def _is_one_value(typed: str) -> bool:
    return not re.fullmatch(r"[\d,]+", typed) or values.sort_of(typed) != "text"


def _listed(shown: list[str]) -> str:
    return ("; " if any("," in one for one in shown) else ", ").join(shown)


def mentions(text: str, value: Any) -> bool:
    if isinstance(value, list):
        return all(mentions(text, one) for one in value)
    if values.sort_of(value) in _FIGURES:
        return any(spells(figure, value) for figure in scan(text))
    return bool(re.search(rf"(?<!\w){re.escape(values.show(value))}(?!\w)", text, re.I))


def in_step(text: str, old: Rule | None, new: Rule) -> str:
    """The wording, with a changed rule carried into it."""
    if not text or (old and text.removesuffix(".") == values.sentence(old)):
        return text if text and old == new else f"{values.sentence(new)}."
    if old is None or values.same(old["value"], new["value"]):
        return text
    if "in" in (old["op"], new["op"]):
        return text.replace(values.show(old["value"]), values.show(new["value"]))
    return text if mentions(text, new["value"]) else restate(text, old["value"], new["value"])


def disagreement(text: str, rule: Rule, old_text: str, old: Rule | None) -> Unsure | None:
    """A question, if the wording has gained a figure that could be the rule's value and is not."""
    value, sort = rule["value"], values.sort_of(rule["value"])
    if rule["op"] == "in" or sort not in _FIGURES or mentions(text, value):
        return None
    # Any wording can hold a bare number, so one counts only where it took the place of the rule's.
    bare_counts = bool(old and mentions(old_text, old["value"]))
    known = set(_rivals(old_text, value, bare_counts))
    said = [one for one in dict.fromkeys(_rivals(text, value, bare_counts)) if one not in known][:_MOST_CHOICES]
    if not said:
        return None
    shown = values.show(value)
    choices = {one: Choice(f"{one}, as the wording says", {"value": one}) for one in map(values.show, said)}
    if len(said) == 1:
        reworded = {"text": restate(text, said[0], value)}
        choices[f"reword to {shown}"] = Choice(f"{shown}, and change the wording to match", reworded)
    choices[f"keep {shown}"] = Choice(f"{shown}, and leave the wording as it is", {})
    return Unsure("The wording and the rule differ. Which should candidates be checked against?", choices)


def _rivals(text: str, value: values.Value, bare_counts: bool) -> Iterator[values.Value]:
    meaning, currency = meaning_of(value), values.currency_of(value)
    for figure in scan(text):
        if isinstance(meaning, date):
            yield from (stored(whole) for day in figure.days if (whole := day.whole(meaning.year)))
        elif figure.numbers and not figure.days and (bare_counts or (figure.currencies and currency)):
            yield from (values.with_currency(stored(one), currency) for one in figure.readings())
