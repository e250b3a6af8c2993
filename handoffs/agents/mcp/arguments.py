"""What a model passed, made ready for a tool."""

import json
from typing import Any

from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match

from handoffs.client import Problem
from handoffs.rules.visible import clip_middle

Json = dict[str, Any]

_LONGEST_FAULT = 300


def checked(schema: Json, given: Json) -> Json:
    # Gemini CLI adds that one to every tool for its own use, and passes it on.
    arguments = without_blanks(given | {"wait_for_previous": None})
    if unknown := arguments.keys() - schema["properties"].keys():
        raise invalid(f"There is no argument {min(unknown)!r}. This tool takes {', '.join(schema['properties'])}.")
    if isinstance(records := arguments.get("records"), list):
        arguments["records"] = [without_blanks(one) if isinstance(one, dict) else one for one in records]
    if fault := best_match(Draft202012Validator(schema).iter_errors(arguments)):
        place = ".".join(map(str, fault.absolute_path))
        raise invalid(f"{place}{': ' if place else ''}{clip_middle(fault.message, _LONGEST_FAULT)}.")
    return arguments


def without_blanks(fields: Json) -> Json:
    """Some models fill in every field, and mean an empty one as left out."""
    return {name: value for name, value in fields.items() if value not in (None, "", [], {})}


def json_object(name: str, text: str) -> Json:
    try:
        value = json.loads(text or "{}")
    except (ValueError, RecursionError):
        value = None
    if not isinstance(value, dict):
        raise invalid(f'{name}: give a JSON object as text, such as {{"name": "value"}}.')
    return value


def invalid(detail: str) -> Problem:
    return Problem("bad_arguments", detail)
