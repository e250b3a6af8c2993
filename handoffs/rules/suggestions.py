"""Prefills a revision from a buyer's message, for the buyer to confirm. In doubt it suggests nothing."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from handoffs.rules.values import Value, currency_of, same, show, sort_of, with_currency
from handoffs.rules.values.currencies import usual
from handoffs.rules.values.figure import Figure
from handoffs.rules.values.meaning import meaning_of
from handoffs.rules.values.quotes import spells
from handoffs.rules.values.scanning import scan
from handoffs.rules.values.stored import Quantity, stored
from handoffs.rules.values.wishes import Wish, stems, wishes_in

_MONEY = stems("budget price cost spend pay")
_TIME = stems("deadline date due")
# Words that a demand can hold without naming anything but the rule.
_NEUTRAL = stems("afford allowed already cap ceiling complete d done exceed final finished kindly overall ready shall")
_DEMAND = r"\b(?:must|needs?|wants?|should|ha(?:s|ve) to)\b"
_REASON = r"\b(?:because|since|so that)\b"
# A price is a candidate's, unless it is called a limit or told what it must be.
_NEWS = r"\b(?:the (?:new |total )?(?:price|cost) (?:is|has|will)\b(?! to\b)|its (?:price|cost)\b)"
_OPPOSITES = {"<": ">", ">": "<"}
# A bare number further than this factor from an amount counts something else, as in "the price of option 2".
_FURTHEST_FACTOR = 10


@dataclass(frozen=True)
class Suggestion:
    ref: str
    text: str
    rule: Mapping[str, Any]


def suggest(
    message: str, criteria: Sequence[tuple[str, str, Mapping[str, Any] | None]], goal: str = ""
) -> list[Suggestion]:
    """Criteria are (ref, text, rule). Only rules on one date, amount or number are changed."""
    if re.search(_NEWS, message, re.I):
        return []
    purchase = stems(goal) if re.search(_DEMAND, message, re.I) else frozenset()
    current = [
        Suggestion(ref, text, rule)
        for ref, text, rule in criteria
        if rule and rule["op"] != "in" and sort_of(rule["value"]) in ("date", "amount", "number")
    ]
    topics = [(criterion, stems(f"{criterion.rule['field']} {criterion.text}")) for criterion in current]
    asked: dict[str, set[Value | None]] = {}
    for wish in wishes_in(re.sub(_REASON, ",", message, flags=re.I)):
        if criterion := _meant(wish, topics, purchase):
            asked.setdefault(criterion.ref, set()).add(_new_value(wish, criterion.rule))
    suggestions = []
    for criterion in current:
        old, values = criterion.rule["value"], asked.get(criterion.ref, set())
        if len(values) == 1 and (new := values.pop()) is not None and not same(old, new):
            rule = {**criterion.rule, "value": new}
            suggestions.append(Suggestion(criterion.ref, restate(criterion.text, old, new), rule))
    return suggestions


def restate(text: str, old: Value, new: Value) -> str:
    """Swaps the old value, however it is spelled, for the new one."""
    if sort_of(old) in ("text", "boolean"):
        words = r"\s+".join(map(re.escape, show(old).split()))
        # A "no" in a sentence is seldom the rule's value.
        swappable = words and not isinstance(old, bool)
        return re.sub(rf"(?<!\w){words}(?!\w)", lambda _: show(new), text, flags=re.I) if swappable else text
    found = [figure for figure in scan(text) if spells(figure, old)]
    # A date or an amount is the same thing each time. A bare number that comes again may count something else.
    places = [figure for figure in found if figure.currencies or not figure.numbers] or found[:1]
    pieces, position = [], 0
    for figure in places:
        pieces += [text[position : figure.start], _respelled(text[figure.start : figure.end], figure, new)]
        position = figure.end
    return "".join(pieces) + text[position:]


def _respelled(written: str, figure: Figure, new: Value) -> str:
    if sort_of(new) == "number" and re.fullmatch("[0-9]{4,}", written):  # such as a year
        return show(new).replace(",", "")
    return show(with_currency(new, usual(figure.currencies)[0] if figure.currencies else None))


def _meant(
    wish: Wish, topics: Sequence[tuple[Suggestion, frozenset[str]]], purchase: frozenset[str]
) -> Suggestion | None:
    """The one criterion that the wish is about. `purchase` has the words for what is being bought."""
    is_date = not wish.figure.numbers
    general = _TIME if is_date else _MONEY
    scored = []
    for criterion, topic in topics:
        value = criterion.rule["value"]
        if (sort_of(value) == "date") != is_date or (wish.unit and wish.unit not in topic):
            continue
        about_money = bool(currency_of(value) or topic & _MONEY)
        if not is_date and (wish.figure.currencies or wish.topic & _MONEY) and not about_money:
            continue
        shared = wish.topic & topic
        # Any other word may name another thing ("the shipping date") or a candidate ("Birch's price").
        if wish.topic - topic - general - _NEUTRAL - (purchase if shared - general else frozenset()):
            continue
        names_old_value = bool(wish.replaces and spells(wish.replaces, value))
        scored.append(
            ((names_old_value, len(shared - general), bool(topic & general and wish.topic & general)), criterion)
        )
    if not scored:
        return None
    best = max(score for score, _ in scored)
    fitting = [criterion for score, criterion in scored if score == best]
    # "Move the deadline" and "make it €9,000" need no shared word. "Move the meeting" does.
    needs_no_word = wish.topic & general or (not wish.topic and (is_date or wish.figure.currencies))
    return fitting[0] if len(fitting) == 1 and (any(best) or needs_no_word) else None


def _new_value(wish: Wish, rule: Mapping[str, Any]) -> Value | None:
    old, figure = meaning_of(rule["value"]), wish.figure
    if wish.direction == _OPPOSITES.get(rule["op"][0]):
        return None
    if isinstance(old, date):
        day = figure.days[0].whole(old.year) if len(figure.days) == 1 else None
        return stored(day) if day else None
    if not isinstance(old, Quantity) or len(figure.numbers) != 1:
        return None
    number = figure.numbers[0]
    if figure.currencies:
        codes = (old.currency,) if old.currency in figure.currencies else usual(figure.currencies)
        return stored(Quantity(number, codes[0])) if len(codes) == 1 else None
    if old.currency and not abs(old.number) / _FURTHEST_FACTOR <= abs(number) <= abs(old.number) * _FURTHEST_FACTOR:
        return None
    return stored(Quantity(number, old.currency))
