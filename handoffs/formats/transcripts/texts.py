"""Makes a transcript's text fit to keep. Masking comes first: a secret that is cut in two is no longer recognised."""

import hashlib

from handoffs.rules.secrets import mask
from handoffs.rules.visible import clip_middle, storable, without_colour

MAX_TEXT = 20_000


def kept(text: str, limit: int = MAX_TEXT) -> str:
    return clip_middle(storable(mask(text)), limit)


def start_of(text: str, limit: int) -> str:
    """On one line."""
    line = " ".join(storable(mask(text)).split())
    return line if len(line) <= limit else f"{line[: limit - 1].rstrip()}…"


def end_of(output: str, limit: int) -> str:
    """On one line."""
    line = " ".join(storable(mask(without_colour(output))).split())
    return line if len(line) <= limit else f"…{line[1 - limit :].lstrip()}"


def key_of(*parts: object) -> str:
    """The same for the same thing each time that a conversation is read."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:20]
