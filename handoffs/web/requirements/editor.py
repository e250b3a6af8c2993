"""Changing the requirements: the form, then the check page, then saving."""

from collections.abc import Mapping
from typing import Any

from django import forms as django_forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_http_methods

from handoffs.models import Record, Task
from handoffs.reads import comparison, records, revisions
from handoffs.rules import access, values
from handoffs.rules.kinds import Kind, Status
from handoffs.rules.refusals import Refusal
from handoffs.rules.suggestions import suggest
from handoffs.web import forms
from handoffs.web.act import revisable
from handoffs.web.requirements import checking, history, rule_values, sentences
from handoffs.web.requirements.draft import Draft
from handoffs.web.requirements.row_forms import plain
from handoffs.web.requirements.sentences import Terms
from handoffs.web.visit import Visit, visit
from handoffs.writes.schemas.tasks import Budget

_MOST_MISSED = 10


class SourceForm(forms.Form):
    source = forms.Line(
        label="Who asked for this, and where?",
        max_length=1000,
        help_text="It is kept in the history. For example: Finance, by email on Monday.",
    )
    message = forms.Line(required=False, widget=django_forms.HiddenInput)


@login_required
@require_http_methods(["GET", "POST"])
def page(request: HttpRequest, task: str) -> HttpResponse:
    here = visit(request, task)
    if not here.actor.may(access.REVISE):
        raise Refusal("forbidden", "Only a buyer or an admin can change the requirements. Send the task a message.")
    if not revisable(here.task):
        raise Refusal("wrong_state", "This task's delegation has ended for good. Its parent can delegate anew.")
    if request.method == "GET":
        return _begin(request, here)
    step = request.POST.get("step", "check")
    try:
        return checking.save(request, here) if step == "save" else _carry_on(request, here, check=step == "check")
    except Refusal as refusal:
        if refusal.code not in ("stale_revision", "wrong_state"):
            raise
        # Someone else has revised the task, or dealt with the message. The form says which.
        return _carry_on(request, visit(request, task), check=False)


def _begin(request: HttpRequest, here: Visit) -> HttpResponse:
    task, named = here.task, request.GET.get("message")
    asked = _open_request(task, named)
    if named and not asked:
        messages.error(request, "That message has already been dealt with.")
        return redirect("requirements", task.key)
    typed = {"source": f"{here.actor.name}, on the Requirements page"}
    filled = _prefilled(task, asked, request.GET.get("as") == "constraint") if asked else {}
    if asked:
        typed = {"source": f"{asked.author}, in a message to the task", "message": asked.ref, **filled}
    known = _known_fields(task)
    shown = {"asked": asked, "filled": bool(filled), "unfilled": not filled, "known_fields": known}
    return _form(request, Draft(task, typed, known, check=False), SourceForm(initial=typed), shown)


def _prefilled(task: Task, asked: Record, as_constraint: bool) -> dict[str, str]:
    if as_constraint:
        return {f"{Kind.CONSTRAINT}1-text": asked.text}
    criteria = records.live_of(task, Kind.CRITERION).filter(status=Status.CURRENT)
    typed: dict[str, str] = {}
    goal = " ".join(one.text for one in records.live_of(task, Kind.GOAL).filter(status=Status.CURRENT))
    for found in suggest(asked.text, [(one.ref, one.text, one.fields.get("rule")) for one in criteria], goal):
        typed |= {f"{found.ref}-text": found.text, f"{found.ref}-value": rule_values.as_typed(found.rule)["value"]}
    return typed


def _carry_on(request: HttpRequest, here: Visit, *, check: bool) -> HttpResponse:
    task, sent = here.task, request.POST
    asked, known = _open_request(task, sent.get("message")), _known_fields(task)
    missed = _missed(task, sent.get("base_revision", ""))
    overtaken = bool(sent.get("message") and not asked)
    check = check and not missed and not overtaken
    draft = Draft(task, sent, known, check=check)
    head = {"source": plain(sent.get("source", "")), "message": asked.ref if asked else ""}
    source = SourceForm(head if check else None, initial=head)
    shown = {"asked": asked, "missed": missed, "overtaken": overtaken, "known_fields": known}
    if not check:
        return _form(request, draft, source, shown, 409 if missed or overtaken else 200)
    if not all([draft.is_valid(), source.is_valid()]):
        return _form(request, draft, source, shown | {"invalid": True}, 422)
    if not (revision := draft.revision()):
        return _form(request, draft, source, shown | {"unchanged": True}, 422)
    body = revision | {"source": source.cleaned_data["source"], "message": head["message"] or None}
    typed = draft.typed() | head | {"base_revision": task.revision}
    return checking.check_page(request, here, body, _changes(draft), typed)


def _changes(draft: Draft) -> list[sentences.Change]:
    changes = [
        sentences.change_of(Terms.of(old) if old else None, sentences.terms_in(new) if new else None)
        for old, new in draft.edits()
    ]
    if caps := draft.budget_changes():
        was = draft.task.budget
        changes.append(sentences.setting_change("budget", was, Budget.model_validate(caps).over(was)))
    return changes


def _missed(task: Task, seen: str) -> list[history.Entry]:
    """The latest of the revisions that were saved while the form was open."""
    behind = task.revision - int(seen) if seen.isdecimal() and len(seen) < 10 else task.revision
    if behind <= 0:
        return []
    return history.entries(task, list(revisions.events_of(task).reverse()[: min(behind, _MOST_MISSED)]))


def _open_request(task: Task, ref: str | None) -> Record | None:
    return records.live_of(task, Kind.REQUEST).filter(ref=ref.upper()).first() if ref and ref.isprintable() else None


def _known_fields(task: Task) -> list[str]:
    table = comparison.comparison_of(task, timezone.now())
    return [*table.ruled_fields, *table.other_fields]


def _form(
    request: HttpRequest, draft: Draft, source: SourceForm, shown: Mapping[str, Any], status: int = 200
) -> HttpResponse:
    context = {
        **shown,
        "task": draft.task,
        "draft": draft,
        "place": "result",
        "source": source,
        "field_labels": [values.field_label(name) for name in shown["known_fields"]],
        "adding": request.POST.get("step", "").removeprefix("add-"),
        "seen_budget": list(draft.seen_budget.items()),
    }
    forms.focus_first_error([*draft, draft.budget, source])
    return render(request, "requirements/edit.html", context, status=status)
