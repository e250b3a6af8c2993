"""The words of a search, and the excerpt that shows where a text holds them."""

import re
from collections.abc import Iterator

from handoffs.rules.refusals import Invalid
from handoffs.rules.search.folding import fold, unfolded_offset
from handoffs.rules.search.terms import terms_to_find
from handoffs.rules.visible import storable

MOST_CHARACTERS = 1000
_EXCERPT, _LEAD, _MOST_MARKED = 180, 60, 100
_START_OF_HASH = re.compile("[0-9a-f]{7,}")
# Folding takes が and 한 apart, but they are not か and 하.
_REST_OF_SYLLABLE = "(?![\u3099\u309a\u11a8-\u11ff])"

Excerpt = list[tuple[str, bool]]  # pieces of text, each with whether it is a word that was looked for


class Query:
    """Every character is plain text. A word is found inside a longer one, but a number is not."""

    def __init__(self, text: str) -> None:
        if len(text) > MOST_CHARACTERS:
            raise Invalid({"q": f"A search is limited to {MOST_CHARACTERS:,} characters. Give fewer words."})
        words = sorted(set(fold(storable(text)).split()), key=lambda word: (-len(word), word))
        if not words:
            raise Invalid({"q": "Give the words to look for."})
        self.terms = terms_to_find(words)
        self._patterns = [_pattern(word) for word in words]

    def matches(self, text: str) -> bool:
        folded = fold(text)
        return all(pattern.search(folded) for pattern in self._patterns)

    def excerpt(self, text: str) -> Excerpt:
        """From around the longest word, which is likely the rarest, in a text that matches."""
        found = self._patterns[0].search(folded := fold(text))
        at = unfolded_offset(text, found.start()) if found else 0
        start = max(0, min(at - _LEAD, len(text) - _EXCERPT))
        end = start + max(_EXCERPT, _LEAD + min(len(found[0]) if found else 0, _MOST_MARKED))
        offset = len(fold(text[:start]))
        pieces, shown = [("…", False)] * bool(start), start
        window = text[start:end]
        for first, last in sorted(self._spans(folded, offset, offset + len(fold(window)))):
            first, last = (start + unfolded_offset(window, place - offset) for place in (first, last))
            if last > shown:
                pieces += [(text[shown:first], False), (text[max(shown, first) : last], True)]
                shown = last
        pieces += [(text[shown:end], False), ("…" * (end < len(text)), False)]
        return [piece for piece in pieces if piece[0]]

    def _spans(self, folded: str, start: int, end: int) -> Iterator[tuple[int, int]]:
        for pattern in self._patterns:
            for found in pattern.finditer(folded, start, end + MOST_CHARACTERS):
                if found.start() >= end:
                    break
                yield found.span()


def _pattern(word: str) -> re.Pattern[str]:
    """It starts with the word itself, which `re` looks for far faster than for an assertion."""
    pattern = re.escape(word)
    if not _START_OF_HASH.fullmatch(word):
        pattern += f"(?<![0-9].{{{len(word)}}})" * word[0].isdigit() + "(?![0-9])" * word[-1].isdigit()
    return re.compile(pattern + _REST_OF_SYLLABLE)
