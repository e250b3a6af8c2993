"""Masks secrets in text. A hook calls this on every tool call, so nothing is compiled or loaded without a hint."""

from collections.abc import Iterable
from typing import Any

from handoffs.rules.secrets import catalog, patterns
from handoffs.rules.secrets.marks import Found, mark_for

# A mark can bring a word and a value together that the first pass saw apart.
_MOST_PASSES = 4


def mask(text: str) -> str:
    """The text with a mark in place of each secret. Masking it again changes nothing."""
    if len(text) < patterns.SHORTEST_TEXT:
        return text
    for _ in range(_MOST_PASSES):
        masked = _marked(text, patterns.find(text))
        # Second, so that it is loaded only for what our own rules have left.
        masked = _marked(masked, catalog.find(masked))
        if masked == text:
            break
        text = masked
    return text


def mask_within(value: Any, name: str = "") -> Any:
    """Masks every text in a JSON value. A member's name counts, so `{"password": ...}` is known for what it is."""
    if isinstance(value, str):
        return _marked(masked := mask(value), patterns.find_named(name, masked))
    if isinstance(value, list):
        return [mask_within(item, name) for item in value]
    if isinstance(value, dict):
        return {mask_within(key): mask_within(item, str(key)) for key, item in value.items()}
    return value


def _marked(text: str, found: Iterable[Found]) -> str:
    pieces, done = [], 0
    for start, end, chosen in sorted(found, key=lambda each: (each[0], -each[1], not each[2])):
        if start >= done:
            pieces += [text[done:start], mark_for(text[start:end], chosen)]
        done = max(done, end)
    return "".join([*pieces, text[done:]]) if pieces else text
