"""JSON from another party, made fit to store."""

import json
import math
from typing import Any

from handoffs.rules.visible import storable

MAX_DEPTH = 50
# A shorter one would be found in ordinary words.
_SHORTEST_SECRET = 8


def load(text: str | bytes, secret: str = "") -> Any:
    """Raises ValueError. `secret` is masked, since a server may quote the credential that it was sent."""
    try:
        return _clean(json.loads(text), secret if len(secret) >= _SHORTEST_SECRET else "", MAX_DEPTH)
    except RecursionError:
        raise ValueError("too deep") from None


def _clean(value: Any, secret: str, levels: int) -> Any:
    if isinstance(value, str):
        return storable(value.replace(secret, "[credential]") if secret else value)
    if isinstance(value, float):
        if not math.isfinite(value):
            raise ValueError("not a number")
        # Protocol buffers have no whole numbers, so an agent's 40 arrives as 40.0.
        return int(value) if value.is_integer() and abs(value) <= 2**53 else value
    if isinstance(value, dict | list) and not levels:
        raise ValueError("too deep")
    if isinstance(value, dict):
        return {_clean(name, secret, 0): _clean(item, secret, levels - 1) for name, item in value.items()}
    return [_clean(item, secret, levels - 1) for item in value] if isinstance(value, list) else value
