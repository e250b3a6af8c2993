"""A notation for phrases, and the test that a clause is made of nothing else.

`(a | b)` is a choice, `[a]` is optional, `<name>` is a term, `#` is a number and `_` is any one word that is not
loaded. `~` is stricter: it names no part of a task either. `^` and `$` are the clause's ends. A new line is a `|`,
unless it starts with `&`. `{a}` is any number of `a`. Matching moves sets of places forward and never backtracks.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property

from handoffs.rules.intents.vocabulary import LOADED_WORDS, PART_WORDS, TERMS

_SYMBOL = re.compile(r"<\w+>|\w+|\S")
_CLOSER = {"(": ")", "[": "]", "{": "}"}

# A word or sign, a choice between sequences, or (alone in a tuple) something that repeats.
_Node = str | list[list["_Node"]] | tuple["_Node"]


class Phrases:
    def __init__(self, notation: str, terms: Mapping[str, str]) -> None:
        self._notation = notation
        self._terms = {**TERMS, **terms}
        self._parsed_terms: dict[str, _Node] = {}

    def ends(self, words: Sequence[str], starts: set[int]) -> set[int]:
        """Every place where a phrase ends that begins at one of `starts`."""
        return _ends(self._root, words, starts)

    @cached_property
    def _root(self) -> _Node:
        return self._parse(self._notation)

    def _parse(self, notation: str) -> _Node:
        one_line = re.sub(r"\n *&", " ", notation.strip()).replace("\n", "|")
        return self._choice(iter([*_SYMBOL.findall(one_line), "."]), closer=".")

    def _choice(self, symbols: Iterable[str], closer: str) -> _Node:
        choices: list[list[_Node]] = [[]]
        for symbol in symbols:
            if symbol == closer:
                return (choices,) if closer == "}" else [*choices, []] if closer == "]" else choices
            if symbol == "|":
                choices.append([])
            elif symbol in _CLOSER:
                choices[-1].append(self._choice(symbols, _CLOSER[symbol]))
            elif symbol in ")]}.":
                break
            else:
                choices[-1].append(self._term(symbol[1:-1]) if symbol.startswith("<") else symbol)
        raise ValueError(f"A phrase has unbalanced brackets: {closer!r} was expected.")

    def _term(self, name: str) -> _Node:
        if name not in self._parsed_terms:
            self._parsed_terms[name] = self._parse(self._terms[name])
        return self._parsed_terms[name]


def _fits(symbol: str, word: str) -> bool:
    if symbol == "_":
        return word.isalpha() and word not in LOADED_WORDS
    if symbol == "~":
        return _fits("_", word) and word not in PART_WORDS and (len(word) > 1 or word == "a")
    return word[0].isdigit() if symbol == "#" else symbol == word


def _ends(node: _Node, words: Sequence[str], starts: set[int]) -> set[int]:
    if node in ("^", "$"):
        return starts & {0 if node == "^" else len(words)}
    if isinstance(node, str):
        return {at + 1 for at in starts if at < len(words) and _fits(node, words[at])}
    if isinstance(node, tuple):
        return _repeat(lambda places: _ends(node[0], words, places), starts)
    found: set[int] = set()
    for sequence in node:
        places = starts
        for part in sequence:
            places = _ends(part, words, places)
            if not places:
                break
        found |= places
    return found


def _repeat(step: Callable[[set[int]], set[int]], starts: set[int]) -> set[int]:
    reached, fresh = set(starts), starts
    while fresh:
        fresh = step(fresh) - reached
        reached |= fresh
    return reached


def _skip(fillers: Sequence[Phrases], words: Sequence[str], starts: set[int]) -> set[int]:
    return _repeat(lambda places: {end for filler in fillers for end in filler.ends(words, places)}, starts)


def says_only(
    clauses: Iterable[tuple[Sequence[str], Phrases]], *, asides: Phrases, openers: Phrases | None = None
) -> bool:
    """Whether the clauses hold a core phrase (each comes with those it may use), and besides that only asides.

    Openers count as asides until the first core phrase.
    """
    fillers = [asides, openers] if openers else [asides]
    before, after = {0}, set[int]()
    for words, core in clauses:
        before = _skip(fillers, words, before)
        after = _skip([asides, core], words, after | core.ends(words, before))
        before, after = ({0} if len(words) in places else set() for places in (before, after))
    return bool(after)
