"""JSON in a text area, whose faults are told by line."""

import json
import re
from collections.abc import Iterator
from itertools import repeat
from typing import Any

from django import forms

from handoffs.rules.record_types.faults import Place, clipped, dotted
from handoffs.rules.visible import hides_text
from handoffs.web.forms import Words

MOST_LEVELS = 50
_WIDTH = 48
_MOST_ROWS = 30
_TOKEN = re.compile(r'"(?>[^"\\]|\\.)*+"|[{}\[\],:\n]|[^\s{}\[\],:"]+')
_CAUSES = {
    "Expecting property name": "a name in double quotes is needed here. Is there a comma too many before it?",
    "Illegal trailing comma": "there is a comma too many.",
    "Expecting ',' delimiter": "a comma or a closing bracket is missing before this.",
    "Expecting ':' delimiter": "a colon is missing after the name.",
    "Expecting value": "a value is needed here. Text goes in double quotes, and no comma follows the last item.",
    "Unterminated string": "this text has no closing quote.",
    "Invalid control character": "a text has no closing quote, or holds a tab.",
    "Invalid \\": "a backslash in a text must be doubled.",
    "Extra data": "there is more after the closing bracket.",
}


def on_one_line(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return json.dumps(value) if hides_text(text) else text


def as_typed(value: Any, indent: str = "", taken: int = 0) -> str:
    """As a person would lay it out: what fits on its line stays there."""
    text, inner = on_one_line(value), f"{indent}  "
    if len(indent) + taken + len(text) <= _WIDTH or not value or not isinstance(value, dict | list):
        return text
    pairs = (
        [(f"{on_one_line(k)}: ", v) for k, v in value.items()] if isinstance(value, dict) else zip(repeat(""), value)
    )
    lines = ",\n".join(f"{inner}{name}{as_typed(held, inner, len(name))}" for name, held in pairs)
    return f"{text[0]}\n{lines}\n{indent}{text[-1]}"


class _Box(forms.Textarea):
    """As tall as its text, within reason."""

    def get_context(self, name: str, value: Any, attrs: Any) -> dict[str, Any]:
        rows = min(max(self.attrs["rows"], str(value).count("\n") + 2), _MOST_ROWS)
        return super().get_context(name, value, (attrs or {}) | {"rows": rows})


class JsonText(Words):
    """Gives an object, which is empty if nothing was typed."""

    def __init__(self, *, rows: int, example: str = "", **options: Any) -> None:
        attrs = {"rows": rows, "class": "ref", "spellcheck": "false", "autocapitalize": "off", "placeholder": example}
        # Not stripped, or the lines would be miscounted.
        super().__init__(required=False, strip=False, widget=_Box(attrs), **options)

    def clean(self, value: Any) -> Any:
        text = super().clean(value)
        if not text.strip():
            return {}
        try:
            parsed = json.loads(text)
        except json.JSONDecodeError as error:
            cause = next((told for start, told in _CAUSES.items() if error.msg.startswith(start)), f"{error.msg}.")
            line = clipped(text.split("\n")[error.lineno - 1][max(error.colno - 40, 0) :].strip(), 80)
            quoted = f" The line reads: {line}" if line else ""
            raise forms.ValidationError(f"Line {error.lineno}, column {error.colno}: {cause}{quoted}") from None
        except (RecursionError, ValueError):
            raise forms.ValidationError("This is nested too deeply, or has a number that is too long.") from None
        _check_what_python_allows(text)
        return parsed


def lines_of(text: str) -> dict[str, int]:
    """Where each dotted field stands in well-formed JSON."""
    return {dotted(*place): line for place, line, _ in _values(text)}


def _check_what_python_allows(text: str) -> None:
    seen: set[Place] = set()
    for place, line, token in _values(text):
        if len(place) > MOST_LEVELS:
            raise forms.ValidationError(f"Line {line}: JSON is limited to {MOST_LEVELS} levels.")
        if token in ("NaN", "Infinity", "-Infinity"):
            raise forms.ValidationError(f"Line {line}: {token} is not a number.")
        if place in seen:
            raise forms.ValidationError(f"Line {line}: {dotted(*place)} is given twice, and one would be lost.")
        seen.add(place)


def _values(text: str) -> Iterator[tuple[Place, int, str]]:
    """Each value's place, line and first token."""
    steps: list[Any] = []  # None while an object waits for its next name
    line = 1
    for token in _TOKEN.findall(text):
        if token == "\n":
            line += 1
        elif token in ("}", "]"):
            steps.pop()
        elif token == ",":
            steps[-1] = steps[-1] + 1 if isinstance(steps[-1], int) else None
        elif steps and steps[-1] is None:
            steps[-1] = json.loads(token)
        elif token != ":":
            yield tuple(steps), line, token
            if token in ("{", "["):
                steps.append(None if token == "{" else 0)
