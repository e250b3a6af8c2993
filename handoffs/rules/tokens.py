"""A cautious offline estimate of how many tokens a model will count."""

import re

# Agent programs cut a hook's text at 10,000 bytes, and the notices must fit beside the handover.
MAX_BYTES = 9000
# Hashes, ids and base64 break into far smaller pieces than words do.
_OPAQUE = re.compile(r"\b(?=[A-Za-z]*[0-9])(?=[0-9]*[A-Za-z])[A-Za-z0-9]{8,}\b")
# Some tokenizers spend a token on every digit, and another on the space before a number.
_NOT_WORDS = r" ?[A-Z]{1,2}|[0-9]| ?[!-/:-~]|[\x00-\x20\x7f]"
_ENGLISH_PIECE = re.compile(r" ?[A-Z]?[a-z]{1,6}|" + _NOT_WORDS)
_FOREIGN_PIECE = re.compile(r" ?[A-Z]?[a-z]{1,2}|" + _NOT_WORDS)
_ACCENTED = re.compile("[\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u024f\u1e00-\u1eff]")
_BEYOND_ASCII = re.compile(r"[^\x00-\x7f]+")
# Most Indic scripts, Hangul and emoji are often spelled out byte by byte.
_BYTEWISE = re.compile("[\u0980-\u0dff\uac00-\ud7af\U00010000-\U0010ffff]")


def estimate_tokens(text: str) -> int:
    """The sum over lines, so that a text costs exactly what its lines cost."""
    return sum(map(_estimate_line, text.splitlines(keepends=True)))


def _estimate_line(line: str) -> int:
    words = _OPAQUE.sub("", line)
    opaque = len(line) - len(words)
    pieces = len((_FOREIGN_PIECE if _ACCENTED.search(line) else _ENGLISH_PIECE).findall(words))
    other = sum(_share(len(run.encode()), 3, 4) + len(_BYTEWISE.findall(run)) for run in _BEYOND_ASCII.findall(line))
    return max(opaque + pieces + other, _share(len(line.encode()), 1, 4))


def _share(amount: int, numerator: int, denominator: int) -> int:
    return -(-amount * numerator // denominator)
