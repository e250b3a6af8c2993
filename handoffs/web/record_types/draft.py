"""A type as it stands in the editor: one form, and a row for each gate."""

from typing import Any

from django import forms as django_forms
from django.http import QueryDict

from handoffs.models import RecordType
from handoffs.reads.record_types import definition_of
from handoffs.rules.record_types import Definition, definition_faults
from handoffs.rules.refusals import Invalid
from handoffs.web import forms
from handoffs.web.record_types.gate_form import GateForm
from handoffs.web.record_types.typed_json import JsonText, as_typed, lines_of
from handoffs.writes.record_types import name_faults
from handoffs.writes.schemas.base import parse
from handoffs.writes.schemas.record_types import MOST_GATES, GateInput, NewType

_SCHEMAS = ("ask_schema", "result_schema")
_MOST_TYPED = 500_000
_ASK = """For example:
{
  "required": ["item", "budget"],
  "properties": {
    "item": {"type": "string"},
    "budget": {"type": "number"}
  }
}"""
_RESULT = """For example:
{
  "required": ["total"],
  "properties": {
    "total": {"type": "number"}
  }
}"""


class TypeForm(forms.Form):
    base_version = django_forms.IntegerField(min_value=0, max_value=10**9, widget=django_forms.HiddenInput)
    name = forms.Line(help_text="Agents name it when they delegate, such as purchase-request.")
    ask_schema = JsonText(label="Schema of the ask", rows=10, example=_ASK, max_length=_MOST_TYPED)
    result_schema = JsonText(label="Schema of the result", rows=10, example=_RESULT, max_length=_MOST_TYPED)

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        if faults := name_faults(name):
            raise django_forms.ValidationError(faults["name"])
        return name


class Draft:
    def __init__(self, data: QueryDict | None, saved: RecordType | None) -> None:
        definition = definition_of(saved) if saved else Definition()
        schemas = {name: schema for name in _SCHEMAS if (schema := getattr(definition, name)) != {}}
        initial = {name: as_typed(schema) for name, schema in schemas.items()}
        # Its own copy, since the version that it rests on may be moved.
        self.form = TypeForm(data and data.copy(), initial=initial | {"base_version": saved.version if saved else 0})
        if saved:
            del self.form.fields["name"]
        if data is None:
            typed = map(GateForm.as_typed, definition.gates)
            self.rows = [GateForm(initial=gate, prefix=f"gate{at}") for at, gate in enumerate(typed)]
        else:
            self.rows = [GateForm(data, prefix=f"gate{at}") for at in range(2 * MOST_GATES) if f"gate{at}-op" in data]

    def offer_a_row(self, *, focus: bool) -> None:
        """There is always a blank row at the end."""
        if not self.rows or not self.rows[-1].is_blank:
            taken = {row.prefix for row in self.rows}
            free = next(prefix for at in range(len(taken) + 1) if (prefix := f"gate{at}") not in taken)
            self.rows.append(GateForm(prefix=free))
        self.rows[-1].fields["field"].widget.attrs["autofocus"] = focus

    def rest_on(self, version: int) -> None:
        self.form.data["base_version"] = str(version)  # type: ignore[index]

    def checked(self, *, saving: bool) -> NewType | None:
        """Every part that can be read is checked, so that one look shows all the faults."""
        if self.form.errors and not saving and "name" in self.form.fields and not self.form["name"].value():
            del self.form.errors["name"]  # A sample can be tried before the type has a name.
        gates = [(row, gate) for row in self.rows if (gate := _gate(row))]
        parts = {name: self._schema(name) for name in _SCHEMAS} | {"gates": [dict(gate) for _, gate in gates]}
        if len(gates) > MOST_GATES:
            self.form.add_error(None, f"A type is limited to {MOST_GATES} gates.")
        faults = definition_faults(Definition.from_json(parts))
        for at, (row, _) in enumerate(gates):
            row.add_refusal(Invalid(_under(f"gates.{at}", faults)))
        for name in _SCHEMAS:
            self._mark(name, _under(name, faults))
        if self.has_errors:
            return None
        return parse(NewType, parts | {"base_version": self.form.cleaned_data["base_version"]})

    @property
    def has_errors(self) -> bool:
        return any(form.errors for form in (self.form, *self.rows))

    def _mark(self, name: str, faults: dict[str, str]) -> None:
        lines = lines_of(self.form[name].value()) if faults else {}
        for field in sorted(faults, key=lambda field: lines.get(field, 0)):
            where = f"Line {lines[field]}, {field}: " if field and field in lines else ""
            self.form.add_error(name, where + faults[field])

    def _schema(self, name: str) -> Any:
        try:
            return getattr(parse(NewType, {name: self.form.cleaned_data.get(name)}), name)
        except Invalid as refusal:
            self.form.add_refusal(refusal)
            return {}


def _under(part: str, faults: dict[str, str]) -> dict[str, str]:
    return {field[len(part) + 1 :]: told for field, told in faults.items() if f"{field}.".startswith(f"{part}.")}


def _gate(row: GateForm) -> GateInput | None:
    try:
        return parse(GateInput, row.cleaned_data) if row.is_valid() and row.cleaned_data else None
    except Invalid as refusal:
        row.add_refusal(refusal)
        return None
