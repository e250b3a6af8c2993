"""A criterion's rule, as it is typed. The server reads its values."""

from __future__ import annotations

import argparse
import json
import re

from handoffs.cli.parsing import BadUsage

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

RULE = ("FIELD", "OP", "VALUE")
# A shell takes < and > for itself.
_OPS = {"before": "<", "at-most": "<=", "is": "=", "at-least": ">=", "after": ">", "in": "in"}
RULE_HELP = f"such as price at-most '€15,000'; OP is {', '.join(_OPS)}, or <, <=, =, >=, >"


def rule_of(field: str, op: str, value: str) -> dict[str, Any]:
    op = _OPS.get(op.lower().replace(" ", "-"), op)
    if op not in _OPS.values():
        raise BadUsage(f"A rule cannot compare with {op!r}. Give FIELD OP VALUE, {RULE_HELP}.")
    return {"field": field, "op": op, "value": _members(value) if op == "in" else value}


def _members(text: str) -> object:
    if text.startswith("["):
        try:
            return json.loads(text, parse_constant=str)
        except (ValueError, RecursionError):
            raise BadUsage(f"{text} is not a JSON list. Give values such as east,west.") from None
    if ";" not in text and re.search(r"\d,(\d\d| \d{4})", text):
        raise BadUsage(f"A comma in {text} may be part of a value. Separate the values with semicolons.")
    return [member.strip() for member in text.split(";" if ";" in text else ",") if member.strip()]


class InOrder(argparse.Action):
    """Gathers --criterion, --replace and --rule in one list. A rule joins the one before it, if that has none."""

    def __call__(self, _: object, args: argparse.Namespace, given: Any, option: str | None = None) -> None:
        args.worded = worded = args.worded or []
        if option == "--criterion":
            worded.append({"text": given})
        elif option == "--replace":
            worded.append({"ref": given[0].upper(), "text": given[1]})
        elif worded and "rule" not in worded[-1]:
            worded[-1]["rule"] = rule_of(*given)
        else:
            rule = rule_of(*given)
            worded.append({"text": in_words(rule), "rule": rule})


def in_words(rule: dict[str, Any]) -> str:
    from handoffs.rules.values import sentence

    return f"{sentence(rule)}."
