"""The maintained rule set: Kingfisher's, which knows the keys of several hundred services. It is used offline.

It takes half a second to load, so it sees only the surroundings of words that look random.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from handoffs.rules.secrets.marks import Found
from handoffs.rules.secrets.values import SHORTEST_KEY, is_placeholder, is_random

_IN_WORDS = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-"
_SHAPE = bytes(b"w"[0] if byte in _IN_WORDS else b" "[0] for byte in range(256))
# Hashes, UUIDs, and the ids that agent programs give to calls and messages.
_NO_KEY = (
    r"(?:(?:sha\d+|md5|g)-?)?[0-9a-fA-F-]+|.*[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
    r"|(?:toolu|call|msg|req|resp|fc|rs|chatcmpl|sha512|sha256)[_-].*"
)
_NAMES_NO_SECRET = r"client-id|-id(?:\.\d)?$|-pub-|public-key|project-api-key$|generic-credential-uri|curl-auth"
_AROUND = 300
_LONGEST_PASSAGE = 16_000


def find(text: str) -> Iterator[Found]:
    for start, end in _passages(text):
        passage = text[start:end].encode("ascii", "replace").decode()
        for finding in _scanner().scan(passage):
            secret = finding.secret
            if finding.visible and not re.search(_NAMES_NO_SECRET, finding.rule_id) and _is_one_value(secret):
                at = passage.find(secret)
                while at >= 0:
                    yield start + at, start + at + len(secret), "password" in finding.rule_id
                    at = passage.find(secret, at + len(secret))


def _is_one_value(secret: str) -> bool:
    return len(secret) >= 12 and len(secret.split()) == 1 and not is_placeholder(secret.replace("://", ""))


def _passages(text: str) -> Iterator[tuple[int, int]]:
    """Of bounded length, so that the cost is linear whatever a rule does."""
    shape = text.encode("ascii", "replace").translate(_SHAPE) + b" "
    at = 0
    while (start := shape.find(b"w" * SHORTEST_KEY, at)) >= 0:
        at = shape.find(b" ", start)
        word = text[start:at]
        if is_random(word) and not re.fullmatch(_NO_KEY, word):
            at = min(start + _LONGEST_PASSAGE, len(text))
            # A word that the end would cut starts the next passage.
            if at < len(text) and (gap := shape.rfind(b" ", start + _LONGEST_PASSAGE // 2, at)) > 0:
                at = gap
            yield max(0, start - _AROUND), at + _AROUND


@cache
def _scanner() -> Any:
    from kingfisher_sdk import Scanner

    return Scanner(base64=False)
