"""Finds where an English message asks for a new figure."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from handoffs.rules.values.dates import blanked
from handoffs.rules.values.figure import Figure
from handoffs.rules.values.scanning import plain_characters, scan

_FILLER = """
    a about actually after all also an and any are as at be been before by can change changed could cut decrease do down
    drop earlier earliest else extend for forward from go has have hello hi i if in increase instead is it its just keep
    later latest least less let lift like limit ll lower make max maximum me min minimum more most move moved must my
    need needs new no not now of ok okay on only or our over please push put raise rather reduce s set shift should so
    sorry than thanks that the then this to total under until up update us want we will with within would you back bring
"""
_FILLER_WORDS = frozenset(_FILLER.split())
_AT_MOST = r"at most|at the latest|up to|(?:no|not) (?:be )?(?:later|more|higher) than|not (?:to )?exceed|not after"
_AT_LEAST = r"at least|at the earliest|(?:no|not) (?:be )?(?:earlier|less|fewer|lower) than|not before"
_BOUND = rf"\b(?:(?P<most>{_AT_MOST}|before|under|below|less than)|{_AT_LEAST}|after|over|above|more than)\b"
_DOUBT = (
    r"n't\b|\b(?:no|not|never|cannot|dont|cant|wont|neither|nor|without|nicht|kein\w*|pas|if|unless|whether|or|between"
    r"|why|what|which|who|how|was|were|did|said|says|quoted|quotes|offered|offers|charges|too|impossible|ignore|forget"
    r"|(?:days?|weeks?|months?) (?:before|after|from))\b|^ ?(?:is|are|does)\b"
)
_UNCHANGED = r"\b(?:same|unchanged)\b"
_RELATIVE_BEFORE = r"\b(?:by|another|extra|additional|add|plus|minus|for|in)(?: (?:about|around|an?|up to))? $"
_RELATIVE_AFTER = r" ?(?:\w+ )?(?:more|less|fewer|extra|off|higher|lower|cheaper|earlier|later|sooner|longer|shorter)\b"
_REPLACED_BEFORE = r"\b(?:from|instead of|rather than) $"
_STEP = r"\b(?:raise|increase|lower|reduce|decrease|cut|extend|shorten)\b"
_TARGET = rf"\b(?:to|at|of|{_AT_MOST}|{_AT_LEAST})\b|[:=>→]"
_CLAUSE_END = r"(?P<full>[.!?;\n]|\bbut\b|\Z)|,(?! or\b)|\band\b|\b(?:with|at|on|keeping)(?= (?:the )?same\b)"
_NEARBY = 30


class Wish(NamedTuple):
    figure: Figure
    replaces: Figure | None  # the X of "from X to Y"
    topic: frozenset[str]
    unit: str  # the stem of the word after a bare number
    direction: str  # "<" for words such as "at most", ">" for "at least", or else empty


def stems(text: str) -> frozenset[str]:
    """The words that carry meaning, cut so that "installed" meets "installation"."""
    words = re.findall(r"[^\W\d_]+|%", text.casefold().replace("percent", "%"))
    return frozenset(
        re.sub(r"(?<=\w{3})(?:ing|ed|es|e|s)$", "", word[:12])[:6] for word in words if word not in _FILLER_WORDS
    )


def wishes_in(message: str) -> Iterator[Wish]:
    """At most one for each clause."""
    figures = [figure for figure in scan(message) if message[figure.start : figure.end].lower() != "one"]
    # Lowering only ASCII keeps every character in its place.
    text = re.sub("[A-Z]+", lambda upper: upper[0].lower(), blanked(plain_characters(message), figures))
    starts = {figure.start: figure for figure in figures}
    doubted, earlier_topic, start = False, frozenset[str](), 0
    for mark in re.finditer(_CLAUSE_END, text):
        clause = text[start : mark.start()]
        # A "not" or an "if" reaches to the end of its sentence.
        doubted = doubted or bool(re.search(_DOUBT, re.sub(rf"\b(?:{_AT_MOST}|{_AT_LEAST})\b", "", clause)))
        topic = stems(clause) or earlier_topic
        own = [starts[place] for place in range(start, mark.start()) if place in starts]
        if not doubted and not re.search(_UNCHANGED, clause) and (wish := _wish(message, text, clause, own, topic)):
            yield wish
        start, earlier_topic = mark.end(), frozenset() if own else topic
        if mark["full"] is not None:
            doubted, earlier_topic = False, frozenset()


def _wish(message: str, text: str, clause: str, figures: list[Figure], topic: frozenset[str]) -> Wish | None:
    new, replaced = [], None
    for figure in figures:
        before, after = text[max(0, figure.start - _NEARBY) : figure.start], text[figure.end : figure.end + _NEARBY]
        is_relative = re.search(_RELATIVE_BEFORE, before) or re.match(_RELATIVE_AFTER, after)
        if re.search(_REPLACED_BEFORE, before):
            replaced = figure
        elif not figure.numbers or not (is_relative or message[figure.start] in "+-"):
            new.append((figure, after))
    if len(new) != 1:
        return None
    figure, after = new[0]
    if figure.numbers and re.search(_STEP, clause) and not re.search(_TARGET, clause):
        return None  # "Raise the budget €2,000" says neither to nor by.
    word = re.match(r"[ -]?([^\W\d]+|%)", after) if figure.numbers and not figure.currencies else None
    bound = re.search(_BOUND, clause)
    direction = "" if not bound or bound[0] == "up to" else "<" if bound["most"] else ">"
    return Wish(figure, replaced, topic, min(stems(word[1]), default="") if word else "", direction)
