"""Tells a secret's value from code, a placeholder or a word."""

import re
from itertools import pairwise

SHORTEST_KEY = 20

_PLACEHOLDER = (
    r"(?i)^[$<%{\[(/~\\,;)]|^--[a-z]|^\.+/|^[A-Z]:\\|^@\w+$|\$[{(]|`|\{\{|\{\w*\}|\.\.\.|…|\*\*\*|xxxx|://"
    r"|\[masked|\[purged"
    r"|^(?:your|insert|replace|enter)[-_ ]|[-_]here$|placeholder|redacted"
    r"|^(?:my[-_]?)?(?:pass|passwd|password|passphrase|secret|token|api[-_]?key)$|^credentials?\d?$"
    r"|^(?:none|null|true|false|undefined|string|required|optional|hidden|example|dummy)$"
)
_NAME = r"_*(?:[A-Za-z][a-z]*(?:[A-Z][a-z]+)*|[A-Z]+)"
_CODE = rf"[*&!-]{{0,2}}(?>{_NAME}\d{{0,3}}(?:_+|[?!]?\.|::|->))*+{_NAME}[?!]?"
_ATTRIBUTE = r"(?a)[^\W\d][\w$]*+(?>\.[^\W\d]\w*+)++"
_BASE64 = r"[A-Za-z0-9+/]{32,}+={0,2}"
_LONGEST_CODE = 200


def is_placeholder(value: str) -> bool:
    # One key in 64 starts as a path does.
    if value.startswith("/") and is_random(value) and re.fullmatch(_BASE64, value):
        return False
    return re.search(_PLACEHOLDER, value) is not None or len(set(value)) < 3


def is_code(value: str) -> bool:
    """Such as `other_name`, `self.user.token2` or `Optional`, but not `hunter2`."""
    if len(value) > _LONGEST_CODE:
        return False
    if re.fullmatch(_ATTRIBUTE, value) and not is_random(value):
        return True
    return value.replace("_", "").replace(".", "").isdigit() or re.fullmatch(_CODE, value) is not None


def is_mixed(value: str) -> bool:
    return any(map(str.isdigit, value)) and any(map(str.isalpha, value))


def is_random(value: str) -> bool:
    """Whether it is long, and changes between digits, capitals and small letters more often than words do."""
    if len(value) < SHORTEST_KEY:
        return False
    tail = value[-64:]
    kinds = [char.isdigit() + 2 * char.isupper() for char in tail if char.isalnum()]
    # A capital and then a small letter is how a word starts.
    changes = sum(before != after and (before, after) != (2, 0) for before, after in pairwise(kinds))
    return changes >= max(6, len(kinds) / 5) and len(set(tail)) >= 10
