"""Our own rules: the keys that agents meet every day, and the places where any secret may stand.

Each pattern starts with its hint, which keeps the search fast, and none goes back over what it has read.
"""

import re
from collections.abc import Iterator

from handoffs.rules.secrets import assignments
from handoffs.rules.secrets.marks import Found
from handoffs.rules.secrets.values import SHORTEST_KEY, is_code, is_mixed, is_placeholder, is_random

SHORTEST_TEXT = 9

_BODY = r"[A-Za-z0-9_-]"
# What follows each prefix. The whole is the secret.
_KEYS = {
    "hnd_": rf"{_BODY}{{32,}}+",
    "sk-": rf"{_BODY}{{20,}}+",
    "AIza": rf"{_BODY}{{30,}}+",
    "ya29.": r"[A-Za-z0-9_.-]{30,}+",
    "AKIA": r"[A-Z0-9]{16}(?![A-Za-z0-9])",
    "ASIA": r"[A-Z0-9]{16}(?![A-Za-z0-9])",
    "gh": r"[pousr]_[A-Za-z0-9]{30,}+",
    "github_pat_": r"[A-Za-z0-9_]{30,}+",
    "glpat-": rf"{_BODY}{{20,}}+(?>\.{_BODY}++)*+",
    "xox": rf"[abeprs]-{_BODY}{{20,}}+",
    "sk_": r"(?:live|test)_[A-Za-z0-9]{16,}+",
    "hf_": r"[A-Za-z0-9]{34,}+",
    "whsec_": r"[A-Za-z0-9+/=]{24,}+",
    "tvly-": rf"{_BODY}{{24,}}+",
    "GOCSPX-": rf"{_BODY}{{24,}}+",
    "sntrys_": r"[\w+/=]{40,}+",
    "eyJ": rf"{_BODY}{{10,500}}+\.eyJ{_BODY}++(?:\.{_BODY}*+)?",
}
_TOKEN = r"[\w.~+/=:-]"
_IN_ADDRESS = r"""[^\s/@"'<>\\]{1,256}+"""
_IN_SHELL = r"""[^\s"'`\\;&|]"""
_IN_SQL = r" '([^'\s]{4,256}+)'"
_COOKIE = rf"[\w.-]{{1,64}}+={_IN_SHELL}++"
# Matched without case. The group is the secret, and the flag says that a person may have chosen it.
_PLACES = (
    ("/signin/", rf"({_BODY}{{43}})(?!{_BODY})", False),
    ("/api/webhooks/", rf"\d{{15,22}}/({_BODY}{{40,}}+)", False),
    ("telegram.org/bot", rf"\d{{5,16}}:({_BODY}{{30,}}+)", False),
    ("bearer", rf"(?:[ \t]{{1,5}}|%20)({_TOKEN}{{8,}}+)", False),
    ("authorization", rf"""[\\"']{{0,4}}[:=] ?[\\"']{{0,4}}(?:basic|token|bot|apikey) ({_TOKEN}{{8,}}+)""", True),
    ("cookie", rf"""[\\"']{{0,4}}: ?[\\"']{{0,4}}({_COOKIE}(?>; ?{_COOKIE})*+)""", False),
    ("sig", r"(?:(?<=[?&]sig)|(?<=[?&-]sig)nature)=([\w%+/=-]{20,}+)", False),
    ("://", rf"""[^\s/:"'<>\[]{{0,128}}+:({_IN_ADDRESS}(?:@{_IN_ADDRESS}(?=@)){{0,3}})@""", True),
    ("https://", rf"({_BODY}{{{SHORTEST_KEY},256}}+):?@", False),
    (" -u", rf""" ?["']?[\w.@$-]{{1,128}}+:(?!\d+\s)({_IN_SHELL}{{4,}}+)""", True),
    (" --user", rf"""[ =]["']?[\w.@$-]{{1,128}}+:(?!\d+\s)({_IN_SHELL}{{4,}}+)""", True),
    ("sshpass", rf""" -p ?["']?({_IN_SHELL}{{4,}}+)""", True),
    ("mysql", rf"""[^\n|;&]{{0,120}}? -p["']?({_IN_SHELL}{{4,}}+)""", True),
    ("redis-cli", rf"""[^\n|;&]{{0,120}}? -a ["']?({_IN_SHELL}{{4,}}+)""", True),
    ("identified by", _IN_SQL, True),
    ("with password", _IN_SQL, True),
    ("docker login", rf"""[^\n|;&]{{0,120}}? -p ["']?({_IN_SHELL}{{4,}}+)""", True),
)
_KEY_BEGINS = r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
_UP_TO_ITS_END = r"(?>[^-]++|-(?!----BEGIN |----END ))*+-----END [A-Z0-9 ]{0,40}-----"
_KEY_LINE = r"[A-Za-z0-9+/=]{32}"
# Of a key that was cut short. A tool may have numbered its lines.
_KEY_LINES = r"(?>(?>\s|\\+[nr]|\d{1,6}[\t→:])++[A-Za-z0-9+/=]{16,}+)++"
_LONGEST_PRIVATE_KEY = 20_000
# "-----BEGIN " in base64, as a kubeconfig holds its keys and certificates.
_ENCODED_PEM = "LS0tLS1CRUdJTi"


def find(text: str) -> Iterator[Found]:
    lowered = text.lower()
    if len(lowered) != len(text):
        lowered = text.replace("İ", "I").lower()
    yield from _keys(text)
    yield from _places(text, lowered)
    yield from assignments.find(text, lowered)
    if "PRIVATE KEY" in text:
        yield from _private_keys(text)
    if _ENCODED_PEM in text:
        yield from _encoded_private_keys(text)


def find_named(name: str, value: str) -> Iterator[Found]:
    lowered = name.lower()
    if any(word in lowered for word in assignments.ENDINGS) and assignments.is_secret(name, value):
        yield 0, len(value), assignments.is_password(name)


def _keys(text: str) -> Iterator[Found]:
    for prefix, rest in _KEYS.items():
        if prefix not in text:
            continue
        start = re.escape(prefix)
        # At a word's start, which may follow an escape such as \n, %20 or a terminal's colour.
        at_start = rf"(?:(?<![A-Za-z0-9]{start})|(?<=\\[nrt]{start})|(?<=%..{start})|(?<=[\[;\d]\dm{start}))"
        for match in re.finditer(start + at_start + rest, text):
            if _is_key(match[0], match[0].removeprefix(prefix)):
                yield *match.span(), False


def _is_key(whole: str, body: str) -> bool:
    if whole.startswith("sk-") and not whole.startswith(("sk-ant-", "sk-proj-")):
        return is_random(body) or (is_mixed(body) and "-" not in body)
    return is_random(body) or not re.search(r"(?i)x{8}|your|EXAMPLE$", body)


def _places(text: str, lowered: str) -> Iterator[Found]:
    for hint, rest, chosen in _PLACES:
        if hint not in lowered:
            continue
        for match in re.finditer(re.escape(hint) + rest, lowered):
            start, end = match.span(1)
            value = text[start:end] if chosen else text[start:end].rstrip(".:")
            if not is_placeholder(value) and _stands_as_secret(hint, value, lowered[max(0, start - 300) : start]):
                yield start, start + len(value), chosen


def _stands_as_secret(hint: str, value: str, before: str) -> bool:
    if hint in (" -u", " --user"):
        return "curl " in before
    if hint == "https://":
        return is_random(value)
    if hint == "bearer":
        in_header = "authorization" in before[-30:] and not (is_code(value) and value.isupper())
        return (in_header and len(value) >= 12) or is_random(value) or (is_mixed(value) and not is_code(value))
    return len(value) >= 16 and is_mixed(value) if hint == "cookie" else True


def _private_keys(text: str) -> Iterator[Found]:
    for begin in re.finditer(_KEY_BEGINS, text):
        whole = re.compile(_UP_TO_ITS_END).match(text, begin.end(), begin.end() + _LONGEST_PRIVATE_KEY)
        body = whole or re.compile(_KEY_LINES).match(text, begin.end())
        if body and re.search(_KEY_LINE, body[0]):
            yield begin.start(), body.end(), False


def _encoded_private_keys(text: str) -> Iterator[Found]:
    from binascii import a2b_base64

    for match in re.finditer(_ENCODED_PEM + r"[A-Za-z0-9+/]{64,}+={0,2}", text):
        if b"PRIVATE KEY" in a2b_base64(match[0][:64]):
            yield *match.span(), False
