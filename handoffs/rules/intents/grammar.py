"""A notation for phrases, and the test that a clause is made of nothing else.

`(a | b)` is a choice, `[a]` is optional, `{a}` is any number of `a`, `#` is a number and `<name>` is a term: more
notation, or a set of words. `_` is any one word that is not loaded. Three signs are stricter: `~` names no part of a
task, `*` hints at nothing and reports no event, and `%` is a participle that hints at nothing. `^` and `$` are the
clause's ends. A new line is a `|`, unless it starts with `&`. Matching moves sets of places forward and never
backtracks.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property

from handoffs.rules.intents.vocabulary import LOADED_WORDS, PART_WORDS, TERMS, hints_at_change

_SYMBOL = re.compile(r"<\w+>|\w+|\S")
_CLOSER = {"(": ")", "[": "]", "{": "}"}

# A word or sign, a set of words, a choice between sequences, or (alone in a tuple) something that repeats.
_Node = str | frozenset[str] | list[list["_Node"]] | tuple["_Node"]


def one_of(words: str) -> frozenset[str]:
    return frozenset(words.split())


class Phrases:
    def __init__(self, notation: str, terms: Mapping[str, str | frozenset[str]]) -> None:
        self._notation = notation
        self._terms = {**TERMS, **terms}
        self._parsed_terms: dict[str, _Node] = {}

    def ends(self, words: Sequence[str], starts: set[int]) -> set[int]:
        """Every place where a phrase ends that begins at one of `starts`."""
        return _ends(self._root, words, starts)

    def within(self, words: Sequence[str]) -> bool:
        return bool(self.ends(words, set(range(len(words)))))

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
            term = self._terms[name]
            self._parsed_terms[name] = self._parse(term) if isinstance(term, str) else term
        return self._parsed_terms[name]


def _fits(symbol: str | frozenset[str], word: str) -> bool:
    if isinstance(symbol, frozenset):
        return word in symbol
    if symbol == "_":
        return word.isalpha() and word not in LOADED_WORDS
    if symbol == "*":
        return _fits("_", word) and not word.endswith("ed") and not hints_at_change(word)
    if symbol == "%":
        return _fits("_", word) and word.endswith(("ed", "ing")) and not hints_at_change(word)
    if symbol == "~":
        return _fits("_", word) and word not in PART_WORDS and (len(word) > 1 or word == "a")
    return word[0].isdigit() if symbol == "#" else symbol == word


def _ends(node: _Node, words: Sequence[str], starts: set[int]) -> set[int]:
    if node in ("^", "$"):
        return starts & {0 if node == "^" else len(words)}
    if isinstance(node, (str, frozenset)):
        return {at + 1 for at in starts if at < len(words) and _fits(node, words[at])}
    if isinstance(node, tuple):
        return _repeat(lambda places: _ends(node[0], words, places), starts)
    found: set[int] = set()
    coming = {words[at] for at in starts if at < len(words)}
    for sequence in node:
        # Most sequences fail at their first word, and are not worth a call.
        if sequence and isinstance(first := sequence[0], str) and first not in coming and first.isalpha():
            continue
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
