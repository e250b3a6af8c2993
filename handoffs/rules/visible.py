"""Text on one line, with every character that a reader could miss written out."""

import re
import unicodedata

_NOT_PLAIN = re.compile(r"[^ -~]")
TERMINAL_COLOUR = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_SPACING = {"\n": r"\n", "\r": r"\r", "\t": r"\t"}
_UNSEEN_CATEGORIES = frozenset({"Cc", "Cf", "Cs", "Co", "Zl", "Zp"})
# Fillers, variation selectors and reserved ignorables: drawn as nothing, though Unicode files them as text.
_BLANK = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2065\u2800\u3164\ufe00-\ufe0f\uffa0\ufff0-\ufff8"
    "\U000e0000-\U000e0fff]"
)


def _unseen(char: str) -> bool:
    return unicodedata.category(char) in _UNSEEN_CATEGORIES or bool(_BLANK.match(char))


def _shapes_its_neighbours(text: str, at: int) -> bool:
    """One selector after an emoji, or one joiner inside an emoji or a Persian or Indic word, is ordinary writing."""
    char, before, after = text[at], text[at - 1 : at], text[at + 1 : at + 2]
    if before.isascii():
        return False
    if char in "\ufe0e\ufe0f":
        return unicodedata.category(before)[0] in "SP"
    if char in "\u200c\u200d":
        return not after.isascii() and not _unseen(after) and (before == "\ufe0f" or not _unseen(before))
    return False


def _hidden(match: re.Match[str]) -> bool:
    char = match[0]
    return char not in _SPACING and _unseen(char) and not _shapes_its_neighbours(match.string, match.start())


def _code(char: str) -> str:
    return f"\\u{ord(char):04x}" if ord(char) <= 0xFFFF else f"\\U{ord(char):08x}"


def reveal(text: str) -> str:
    """Writes out hidden characters, and keeps line breaks."""
    return _NOT_PLAIN.sub(lambda match: _code(match[0]) if _hidden(match) else match[0], text)


def one_line(text: str) -> str:
    return _NOT_PLAIN.sub(lambda match: _code(match[0]) if _hidden(match) else _SPACING.get(match[0], match[0]), text)


def hides_text(text: str) -> bool:
    return any(map(_hidden, _NOT_PLAIN.finditer(text)))


def storable(text: str) -> str:
    """PostgreSQL holds neither NUL nor half a surrogate pair, so these are written out before they are saved."""
    return _UNSTORABLE.sub(lambda match: _code(match[0]), text)


def without_colour(output: str) -> str:
    return TERMINAL_COLOUR.sub("", output)


def clip_middle(text: str, limit: int) -> str:
    """Keeps both ends, since a tool says what it is doing first and how it went last."""
    return text if len(text) <= limit else join_ends(text, text, len(text), limit)


def join_ends(head: str, tail: str, length: int, limit: int) -> str:
    """For a text of this length, of which only the start and the end may be at hand."""
    keep = limit // 2 - 30
    return f"{head[:keep]}\n[{length - 2 * keep:,} characters left out]\n{tail[-keep:]}"
