"""Creating and editing a type. Each button sends the whole form, so nothing typed is lost."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from handoffs.reads.actors import Actor, project_of
from handoffs.reads.record_types import definition_of, get_type, versions_of
from handoffs.rules import access
from handoffs.rules.record_types import Definition
from handoffs.rules.refusals import Refusal
from handoffs.web import forms
from handoffs.web.record_types.changes import changes
from handoffs.web.record_types.draft import Draft
from handoffs.web.record_types.sample import SampleForm
from handoffs.web.visit import member
from handoffs.writes import record_types
from handoffs.writes.schemas.record_types import NewType


@login_required
@require_http_methods(["GET", "POST"])
def page(request: HttpRequest, project: int, name: str = "") -> HttpResponse:
    actor = member(request, project)
    actor.require(access.DEFINE_TYPES)
    saved = get_type(project, name) if name else None
    data = request.POST if request.method == "POST" else None
    step = request.POST.get("step", "save")
    draft = Draft(data, saved)
    # Kept as it was typed, but not judged, until it is tried.
    sample = SampleForm(data) if step == "try" else SampleForm(initial=request.POST.dict())
    context: dict[str, Any] = {"project": project_of(actor), "type": saved, "draft": draft, "sample": sample}
    new = None if data is None else draft.checked(saving=step == "save")
    if new and step == "try":
        context["verdict"] = sample.verdict(new.definition)
    elif new and step == "save":
        try:
            return _save(request, actor, name or draft.form.cleaned_data["name"], new)
        except Refusal as refusal:
            if refusal.code != "stale_version":
                draft.form.add_refusal(refusal)
            elif saved:
                context |= _overtaken(draft, project, name, new.base_version)
            else:
                draft.form.add_error("name", "There is already a type of this name. Choose another, or edit that one.")
    faulty = draft.has_errors or bool(sample.errors)
    draft.offer_a_row(focus=step == "add" and not faulty)
    forms.focus_first_error([draft.form, *draft.rows, sample])
    status = 409 if "overtaken" in context else 422 if faulty else 200
    return render(request, "record_types/edit.html", context | {"step": step}, status=status)


def _save(request: HttpRequest, actor: Actor, name: str, new: NewType) -> HttpResponse:
    reply = record_types.define(actor, name, new)
    version = reply.body["version"]
    if reply.status == 200:
        messages.success(request, f"Version {version} already says this, so no version was added.")
    elif version == 1:
        messages.success(request, "The type is saved. Agents can now name it when they delegate.")
    else:
        messages.success(request, f"Saved as version {version}. Work that was already sent keeps its own version.")
    return redirect("record-type", actor.project_id, reply.body["name"])


def _overtaken(draft: Draft, project: int, name: str, base: int | None) -> dict[str, Any]:
    """Shows the other person's change. Having seen it, this one may save again."""
    latest, started_from = get_type(project, name), versions_of(project, name).filter(version=base or 0).first()
    draft.rest_on(latest.version)
    before = definition_of(started_from) if started_from else Definition()
    return {"overtaken": latest, "their_changes": changes(before, definition_of(latest))}
