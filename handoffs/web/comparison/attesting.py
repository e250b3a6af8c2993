"""A buyer's own word on one cell: a correction, or a fact learnt outside the documents."""

from typing import Any

from django import forms as django_forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_http_methods

from handoffs.models import Task
from handoffs.reads import comparison, records
from handoffs.rules import access, values
from handoffs.rules.kinds import Status
from handoffs.rules.refusals import Refusal
from handoffs.web import forms, places
from handoffs.web.comparison.table import Cell, line_of
from handoffs.web.passages import Passages, passages_of
from handoffs.web.visit import caller, visit
from handoffs.writes import cells
from handoffs.writes.schemas.base import parse
from handoffs.writes.schemas.records import Attestation

_EXAMPLES = {
    "date": "Such as 1 Oct 2027.",
    "amount": "Such as €12,500.",
    "number": "Such as 24.",
    "boolean": "Yes or no.",
}
_NOT_STATED = "not stated"


class CellForm(forms.Form):
    value = forms.Line(required=False, max_length=1000)
    meant = forms.Line(required=False)
    not_stated = django_forms.BooleanField(required=False)
    how = forms.Line(label="How do you know?", help_text="Such as: confirmed by phone, or read on page 2.")

    def __init__(self, data: Any, wanted: values.Value | None) -> None:
        """`wanted` is the value of the field's rule, which says what sort of thing is being typed."""
        super().__init__(data)
        self.sort = None if wanted is None else values.sort_of(wanted)
        self.currency = None if wanted is None else values.currency_of(wanted)
        self.fields["value"].help_text = _EXAMPLES.get(self.sort or "", "")
        self.readings: list[str] = []

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        typed = data.get("value", "")
        if "value" in self.errors:
            return data
        if typed.lower().rstrip(".") == _NOT_STATED or (data["not_stated"] and not typed):
            return data | {"value": None}
        if data["not_stated"] or not typed:
            self.add_error("value", f"Give a value or tick “It is not stated”{', not both' if typed else ''}.")
            return data
        try:
            return data | {"value": self._read(typed, data.get("meant", ""))}
        except ValueError as advice:
            self.add_error("value", str(advice))
            return data

    def _read(self, typed: str, meant: str) -> values.Value:
        try:
            value = values.read_typed(typed, self.sort)
        except values.Ambiguous as doubt:
            readings = {values.show(reading): reading for reading in doubt.readings}
            self.readings = list(readings)
            if meant not in readings:
                raise ValueError(f"{typed} can be read in more than one way. Choose the one that you mean.") from None
            value = readings[meant]
        if self.currency and values.sort_of(value) == "number":
            raise ValueError(
                f"Give the currency too, such as {values.show(values.with_currency(value, self.currency))}."
            )
        # The schema reads a text again, so it gets the spelling that has only one reading.
        return values.show(value) if isinstance(value, str) else value


@login_required
@require_http_methods(["GET", "POST"])
def page(request: HttpRequest, task: str) -> HttpResponse:
    here = visit(request, task)
    here.actor.require(access.ATTEST)
    cell, status = _cell(request, here.task), 200
    form = CellForm(request.POST if request.method == "POST" else None, cell.rule["value"] if cell.rule else None)
    place = places.named_in(request) or "comparison"
    back = places.address(request, here.task, place)
    # A form that comes back to be mended has not shown the person anything new.
    seen = request.POST.get("seen", _newest(cell))
    if form.is_valid():
        value, how = form.cleaned_data["value"], form.cleaned_data["how"]
        given = {"subject": cell.reading.subject, "field": cell.reading.field, "value": value, "how": how}
        try:
            cells.attest(caller(request, here.actor), here.task.key, parse(Attestation, given | {"seen": seen.split()}))
        except Refusal as refusal:
            if refusal.code == "wrong_state":
                cell, status = _cell(request, here.task), 409
                seen = _newest(cell)
            else:
                form.add_refusal(refusal)
        else:
            messages.success(request, f"Saved. {cell.about}, {_NOT_STATED if value is None else values.show(value)}.")
            return redirect(back)
    context = {"task": here.task, "cell": cell, "form": form, "back": back, "place": place, "seen": seen}
    context |= {"overtaken": status == 409, "passages": _passages_to_review(here.task, cell)}
    return render(request, "comparison/cell_form.html", context, status=422 if form.errors else status)


def _cell(request: HttpRequest, task: Task) -> Cell:
    table = comparison.comparison_of(task, timezone.now())
    candidate, key = table.candidate(request.GET.get("candidate", "")), values.field_key(request.GET.get("field", ""))
    if candidate is None:
        raise Http404
    line = line_of(candidate, table.other_fields)
    cell = next((cell for cell in [*line.cells, *line.others] if values.field_key(cell.reading.field) == key), None)
    if cell is None:
        raise Http404
    return cell


def _newest(cell: Cell) -> str:
    return cell.newest.fact.ref if cell.newest else ""


def _passages_to_review(task: Task, cell: Cell) -> Passages | None:
    """The new value is read off the new version, so that stands beside the form."""
    doubted = next((fact for fact in cell.reading.claims if fact.status == Status.NEEDS_REVIEW), None)
    return passages_of(records.get_record(task, doubted.ref)) if doubted else None
