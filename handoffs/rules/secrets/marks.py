"""What stands where a secret stood."""

import re

from handoffs.rules.secrets.values import is_random

MASKED = "[masked]"
PURGED = "[purged]"
_MASK = r"\[masked(?::[0-9a-f]{8})?\]"

# Where a secret starts and ends, and whether a person may have chosen it.
Found = tuple[int, int, bool]


def mark_for(secret: str, chosen: bool) -> str:
    """A random key's mark has a short digest, so that calls to two webhooks stay two deeds.

    What a person may have chosen gets none, since a digest would let its reader test guesses.
    """
    if chosen or not is_random(secret):
        return MASKED
    import hashlib

    return f"[masked:{hashlib.sha256(b'handoffs mark ' + secret.encode(errors='replace')).hexdigest()[:8]}]"


def holds_mask(text: str) -> bool:
    return "[masked" in text and re.search(_MASK, text) is not None


def lacks_a_secret(text: str) -> bool:
    """Such a command cannot be run as it stands, nor such a patch restore all."""
    return PURGED in text or holds_mask(text)
