"""A cautious offline estimate of how many tokens a model will count."""

import re

# Hashes, ids and base64 break into far smaller pieces than words do.
_OPAQUE = re.compile(r"\b(?=[A-Za-z]*[0-9])(?=[0-9]*[A-Za-z])[A-Za-z0-9]{8,}\b")
_PIECE = re.compile(r" ?[A-Z]?[a-z]{1,6}| ?[A-Z]{1,2}| ?[0-9]{1,3}| ?[!-~]|[\x00-\x20]")
_BEYOND_ASCII = re.compile(r"[^\x00-\x7f]+")


def estimate_tokens(text: str) -> int:
    """The sum over lines, so that a text costs exactly what its lines cost."""
    return sum(map(_estimate_line, text.splitlines(keepends=True)))


def _estimate_line(line: str) -> int:
    opaque = sum(_share(len(word), 3, 4) for word in _OPAQUE.findall(line))
    pieces = len(_PIECE.findall(_OPAQUE.sub("", line) if opaque else line))
    other = sum(_share(len(run.encode()), 2, 3) for run in _BEYOND_ASCII.findall(line))
    return max(opaque + pieces + other, _share(len(line.encode()), 1, 4))


def _share(amount: int, numerator: int, denominator: int) -> int:
    return -(-amount * numerator // denominator)
