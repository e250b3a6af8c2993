"""Takes one text out of others, in each spelling that storing, quoting or cutting may have given it."""

import json
from urllib.parse import quote, quote_plus

from handoffs.rules.secrets.marks import PURGED
from handoffs.rules.secrets.values import is_random
from handoffs.rules.visible import one_line, storable, without_colour

# No shorter than the mark, so that no text outgrows its column.
SHORTEST = len(PURGED)
# What follows, and what precedes, a place where we have cut a text.
_CUT_AFTER, _CUT_BEFORE = ("…", "... [", "\n["), ("…", " left out]\n", "Its output ended: ")
# A text at least this long may have been cut with no sign.
_SHORTEST_CUT = 200


class Eraser:
    def __init__(self, secret: str) -> None:
        lines = [line.strip() for line in secret.splitlines()]
        plain = {storable(secret), storable(secret).replace("\n", "\r\n"), " ".join(secret.split())}
        # A patch, or a tool that numbers lines, shows each line of a key apart.
        plain |= set(filter(is_random, lines))
        quoted = {quote(secret, safe=safe, errors="replace") for safe in ("", "/")}
        quoted |= {quote_plus(secret, errors="replace"), secret.replace("'", "'\"'\"'"), repr(secret)[1:-1]}
        escaped = _in_json(plain)
        spellings = {*plain, *quoted, *escaped, *_in_json(escaped)}
        spellings |= set(map(one_line, spellings))
        usable = (spelling for spelling in map(storable, spellings) if len(spelling) >= SHORTEST)
        self.spellings = sorted(usable, key=lambda spelling: (-len(spelling), spelling))
        self._ends = {end for spelling in self.spellings for end in (spelling[:SHORTEST], spelling[-SHORTEST:])}

    def is_in(self, text: str) -> bool:
        return any(spelling in shown for shown in {text, without_colour(text)} for spelling in self.spellings)

    def is_in_file(self, data: bytes) -> bool:
        encodings = ("utf-8", "utf-16-le", "utf-16-be")
        return any(spelling.encode(encoding) in data for spelling in self.spellings for encoding in encodings)

    def erase(self, text: str, *, same_length: bool = False) -> str:
        """`same_length` pads the mark with spaces, for a text that others point into."""
        erased = self._erase(text, same_length)
        # A terminal's colours may stand inside it, where no page shows them.
        if "\x1b[" in erased and self.is_in(plain := without_colour(erased)):
            return self._erase(plain, same_length).ljust(len(text) * same_length)
        return erased

    def _erase(self, text: str, same_length: bool) -> str:
        if not any(end in text for end in self._ends):
            return text
        for spelling in self.spellings:
            text = text.replace(spelling, PURGED.ljust(len(spelling) * same_length))
        if same_length:
            return text
        for spelling in self.spellings:
            text = _without_starts(text, spelling, _CUT_AFTER, PURGED)
            backwards = tuple(sign[::-1] for sign in _CUT_BEFORE)
            text = _without_starts(text[::-1], spelling[::-1], backwards, PURGED[::-1])[::-1]
        return text


def _in_json(texts: set[str]) -> set[str]:
    escaped = {json.dumps(text, ensure_ascii=only_ascii)[1:-1] for text in texts for only_ascii in (True, False)}
    return escaped | {text.replace("/", "\\/") for text in escaped}


def _without_starts(text: str, secret: str, signs: tuple[str, ...], mark: str) -> str:
    """Erases each start of the secret that a cut has left."""
    pieces, done, at = [], 0, 0
    while (start := text.find(secret[:SHORTEST], at)) >= 0:
        at = start + SHORTEST
        while at < len(text) and secret.startswith(text[at], at - start):
            at += 1
        if text.startswith(signs, at) or at == len(text) >= _SHORTEST_CUT:
            pieces += [text[done:start], mark]
            done = at
    return "".join([*pieces, text[done:]])
