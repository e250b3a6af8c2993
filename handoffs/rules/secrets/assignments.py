"""Judges a value by the name that it is given, as in `FOO_TOKEN=...`, `"password": "..."` or `--api-key ...`."""

import re
from collections.abc import Iterator

from handoffs.rules.secrets.marks import Found
from handoffs.rules.secrets.values import is_code, is_mixed, is_placeholder, is_random

# A name counts only if it ends in one of these, so `max_tokens` and `password_file` do not.
ENDINGS = {
    "pass": "(?:word|wd|phrase)?",
    "pwd": "",
    "token": "",
    "secret": "(?:_key_base)?",
    "key": "",
    "credential": "s?",
    "auth": "",
}
_VARIANT = r"(?:_?\d{1,2}|_(?:prod|production|live|staging|dev|test|old|new))?"
_SIGN = r"""(?:\\{0,3}["'])?(?:\]|\*\*)?(?:: ?str)?[ \t]{0,20}(?:=>|:=|=(?!=)|:(?!:))(?:\*\* )?[ \t]{0,20}"""
# As in Kubernetes, a container's definition and XML.
_NAMED_APART = r"""(?:\\?",|"?(?:\r?\n|\\n))\s{0,40}+(?:\\?")?value(?:\\?")?[:=] ?|" value=|>(?=[^<\s]{4,500}+</)"""
_NEXT_ARGUMENT = r"""["'], ?(?=["'])"""
_ASSIGNED = (
    rf"{_VARIANT}(?P<gap>{_SIGN}|{_NAMED_APART}|(?P<comma>{_NEXT_ARGUMENT})|[ ](?:is[ ])?)"
    r"""(?:(?P<quote>\\{0,3}["'`])(?P<quoted>(?>(?!(?P=quote))[^\n]){4,4096}+)(?P=quote)"""
    r"""|(?:\\{0,3}["'])?(?P<bare>[^\s"'`\\,;&|()<>\[\]{}]{4,}+)(?P<call>[(\[{]|<(?!/))?)"""
)
_PASSWORD = r"(?:password|passwd|passphrase|[_.-]pass|[_.-]pwd)$"
_KEY = (
    r"(?:token|secret|key_base|credentials?|[_.-]auth"
    r"|(?:api|access|secret|private|account|auth|app|master|signing|encryption|license|subscription)[_-]?key)$"
)
_HARMLESS = (
    r"(?:page|next|continuation|sync|cancel|cancellation|cache|public|idempotency|primary|foreign|sort|partition"
    r"|object|s3|gpg|host)[_-]?(?:token|key)$|(?:first|second|render|compiler)[_-]pass$"
)
_LONGEST_NAME = 40


def find(text: str, lowered: str) -> Iterator[Found]:
    for word, rest in ENDINGS.items():
        if word not in lowered:
            continue
        pattern, at = re.compile(f"{word}{rest}(?P<named>){_ASSIGNED}"), 0
        while match := pattern.search(lowered, at):
            at = match.end("gap")
            if match["gap"] in (" ", " is ") and not _may_precede_a_value(lowered, match):
                continue
            start, end = match.span("quoted" if match["quote"] else "bare")
            if match["bare"]:
                end, at = start + len(match["bare"].rstrip(".:")), end
            name = _name_before(text, match.start("named"))
            if match["comma"] and not (name.isupper() and is_mixed(text[start:end]) and not text[start:end].isupper()):
                continue
            if not match["call"] and is_secret(name, text[start:end], match["gap"], quoted=bool(match["quote"])):
                at = end
                yield start, end, is_password(name)


def _may_precede_a_value(lowered: str, match: re.Match[str]) -> bool:
    """With no sign between them, only in an option, or as in "the password is ..."."""
    return is_mixed(match["quoted"] or match["bare"]) or _name_before(lowered, match.start("gap")).startswith("--")


def _name_before(text: str, end: int) -> str:
    """With the `?` or `&` of a query's parameter."""
    backwards = text[max(0, end - _LONGEST_NAME) : end][::-1]
    name = re.match(r"(?a)(?:(?![nrt]\\)[\w.-])*[?&]?", backwards)
    if backwards[:7].lower() == "api key"[::-1]:
        return "api_key"
    return name[0][::-1] if name else ""


def is_password(name: str) -> bool:
    return re.search(_PASSWORD, name.lower()) is not None or name == "Pwd"


def is_secret(name: str, value: str, gap: str = ":", *, quoted: bool = True) -> bool:
    lowered = name.lower()
    password = is_password(name)
    in_query, exported = name.startswith(("?", "&")) and gap == "=", name.isupper() and gap == "="
    if not (password or re.search(_KEY, lowered)):
        is_key = lowered.endswith("key") and (in_query or (name.isupper() and lowered.endswith("_key")))
        if not (is_key and len(value) >= 16 and is_mixed(value) and (in_query or is_random(value))):
            return False
    if re.search(_HARMLESS, lowered) or is_placeholder(value) or (" " in value and not (password and exported)):
        return False
    if gap.strip() in ("", "is") and not name.startswith("--"):
        return len(value) >= 7 and not is_code(value) if password else is_random(value)
    names_a_variable = is_code(value) and ("." in value or "_" in value or value.isupper()) and not value[0].isdigit()
    if exported or in_query:
        return len(value) >= (4 if password else 8) and not names_a_variable
    if password and (quoted or (name.startswith("--") and gap == "=")):
        return len(value) >= 6 and "password" not in re.split(r"[\W_]", value.lower())
    if password:
        return len(value) >= 6 and value.isascii() and not is_code(value) and not re.fullmatch(r"[A-Za-z/-]+", value)
    return len(value) >= 12 and (is_mixed(value) or is_random(value)) and not is_code(value)
