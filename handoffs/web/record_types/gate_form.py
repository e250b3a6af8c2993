"""One gate as a row of the editor."""

import json
from typing import Any

from django import forms as django_forms

from handoffs.rules import values
from handoffs.rules.record_types import Gate
from handoffs.web import forms
from handoffs.web.record_types.typed_json import on_one_line

_FIXED, _ASK = "value", "value_from"
_CODE = {"class": "ref", "spellcheck": "false", "autocapitalize": "off"}


class GateForm(forms.Form):
    field = forms.Line(label="Field of the result", required=False, widget=django_forms.TextInput(_CODE))
    op = django_forms.ChoiceField(
        label="Comparison", initial="<=", choices={op: values.comparison_words(op, None) for op in values.OPS}
    )
    against = django_forms.ChoiceField(
        label="Compared with", initial=_FIXED, choices={_FIXED: "this value", _ASK: "this field of the ask"}
    )
    value = forms.Line(label="Value, or field of the ask", required=False, widget=django_forms.TextInput(_CODE))
    text = forms.Line(label="In your words (optional)", required=False)
    remove = django_forms.BooleanField(required=False)
    renamed = {_ASK: "value"}

    @staticmethod
    def as_typed(gate: Gate) -> dict[str, str]:
        return {
            "field": _unbroken(gate.field),
            "op": gate.op,
            "against": _ASK if gate.value_from else _FIXED,
            "value": _unbroken(gate.value_from) if gate.value_from else _typed(gate.value, gate.op),
            "text": _unbroken(gate.text or ""),
        }

    @property
    def is_blank(self) -> bool:
        return not any((self[name].value() or "").strip() for name in ("field", "value", "text"))

    def clean(self) -> dict[str, Any]:
        """The gate as the API takes it, or nothing for a row that is blank or removed."""
        data = self.cleaned_data
        if self.is_blank or data["remove"] or self.errors:
            return {}
        for name, example in (("field", "suppliers[*].share"), ("value", "0.6, or budget")):
            if not data[name]:
                self.add_error(name, f"Fill this in, such as {example}.")
        try:
            wanted = _read(data["value"], data["op"]) if data["against"] == _FIXED and not self.errors else None
        except ValueError as problem:
            self.add_error("value", str(problem))
        if self.errors:
            return {}
        against = {_ASK: data["value"]} if data["against"] == _ASK else {_FIXED: wanted}
        return {"field": data["field"], "op": data["op"], **against, "text": data["text"] or None}


def _unbroken(text: str) -> str:
    """A browser would drop the line breaks, and join the words."""
    return " ".join(text.splitlines())


def _read(typed: str, op: str) -> Any:
    """JSON says exactly what is meant. Anything else is read as a person means it."""
    try:
        value = json.loads(typed)
    except (ValueError, RecursionError):
        if op == "in":
            return [_read(option.strip(), "=") for option in typed.split(",") if option.strip()]
        if op != "=" and "%" in typed:
            raise ValueError("Give the number as the result holds it: 60% may be 0.6 or 60.") from None
        return typed if op == "=" else values.read_typed(typed)
    return [value] if op == "in" and not isinstance(value, list) else value


def _typed(value: Any, op: str) -> str:
    """Without quotes and brackets, where that reads back as the same value."""
    exact = on_one_line(value)
    members = value if isinstance(value, list) else [value]
    plain = ", ".join(member if isinstance(member, str) else on_one_line(member) for member in members).strip()
    try:
        return plain if plain and plain.isprintable() and on_one_line(_read(plain, op)) == exact else exact
    except ValueError:
        return exact
