"""A project's own entries in the table of outside effects, from `.handoffs.toml`."""

from __future__ import annotations

import os

from handoffs.client.errors import Problem
from handoffs.rules.effects import Rule
from handoffs.rules.shell import commands

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

FILE = ".handoffs.toml"
_MAX_BYTES = 100_000
_LONGEST = {"verb": 100, "command": 1000, "tool": 200, "check": 1000, "success": 200}


def project_table(root: str) -> tuple[Rule, ...]:
    path = os.path.join(root, FILE)
    if not os.path.isfile(path):
        return ()
    try:
        return _rules(path)
    except (OSError, ValueError, RecursionError) as fault:
        cause = getattr(fault, "strerror", None) or fault
        raise Problem("bad_table", f"{path} cannot be used: {str(cause).rstrip('.')}.") from None


def _rules(path: str) -> tuple[Rule, ...]:
    import tomllib

    with open(path, "rb") as file:
        content = file.read(_MAX_BYTES + 1)
    if len(content) > _MAX_BYTES:
        raise ValueError(f"it is over {_MAX_BYTES:,} bytes")
    settings = tomllib.loads(content.decode("utf-8-sig"))
    entries = settings.pop("effects", [])
    if settings or not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        raise ValueError(f"`{next(iter(settings), 'effects')}` is not an entry. Begin each with [[effects]]")
    rules = []
    for number, entry in enumerate(entries, 1):
        if fault := _fault_in(entry):
            raise ValueError(f"entry {number} {fault}")
        words = tuple(commands(entry.pop("command"))[0].words) if "command" in entry else ()
        rules.append(Rule(words=words, **entry))
    return tuple(rules)


def _fault_in(entry: dict[str, Any]) -> str:
    for name, value in entry.items():
        if name == "harmless_twice":
            if not isinstance(value, bool):
                return "needs true or false for `harmless_twice`"
        elif name not in _LONGEST:
            return f"has the unknown key `{name}`. The keys are {', '.join(_LONGEST)} and harmless_twice"
        elif not (isinstance(value, str) and value.strip() and len(value) <= _LONGEST[name]):
            return f"needs a text of 1 to {_LONGEST[name]:,} characters for `{name}`"
    verb = entry.get("verb", "")
    if not (verb.isascii() and verb[:1].isalnum() and all(char.isalnum() or char in "._-" for char in verb)):
        return "needs a `verb` of letters, digits, dots, dashes and underscores, such as deploy.site"
    if ("command" in entry) == ("tool" in entry):
        return "needs either `command` or `tool`"
    if "command" in entry and len(commands(entry["command"])) != 1:
        return "needs one command for `command`, such as `make release`"
    if "tool" in entry and "." not in entry["tool"]:
        return "needs SERVER.TOOL for `tool`, such as `postgres.execute_*`"
    return ""
