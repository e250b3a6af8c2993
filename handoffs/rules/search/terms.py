"""The index holds each run of three characters, so part of a path, a hash or a Japanese sentence can be looked up.

It only narrows a search down: `Query.matches` decides.
"""

import re
from collections.abc import Iterable

from handoffs.rules.search.folding import fold

LENGTH = 3
# Stands for all the terms of a text that has too many, and is looked up by every search.
EVERYTHING = "everything"
# PostgreSQL holds at most 1 MB of them for a row.
_MOST_TERMS = 25_000
_MOST_CHARACTERS = 1_000_000
# One sign stands for every mark of punctuation, so that no term means anything in a database's query language.
_PUNCTUATION = re.compile(r"[^\w ]")


def _spelt(words: Iterable[str]) -> list[str]:
    return _PUNCTUATION.sub("_", " ".join(set(words))).split()


def terms_of(text: str) -> set[str]:
    """The shorter runs at the end of a word are there too, so that any one or two characters start some term."""
    if len(text) > _MOST_CHARACTERS:
        return {EVERYTHING}
    terms = {word[at : at + LENGTH] for word in _spelt(fold(text).split()) for at in range(len(word))}
    return terms if len(terms) <= _MOST_TERMS else {EVERYTHING}


def terms_to_find(folded_words: Iterable[str]) -> list[str]:
    """One that is shorter than `LENGTH` is the start of a term."""
    words = _spelt(folded_words)
    return sorted({word[at : at + LENGTH] for word in words for at in range(max(1, len(word) - LENGTH + 1))})
