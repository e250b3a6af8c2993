"""A task's snapshots, and one of them beside what the agent has thought and done since."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from django import forms as django_forms
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_http_methods, require_safe

from handoffs.models import Record
from handoffs.reads import handoffs, inbox, review, runs, since_snapshot, snapshots
from handoffs.rules import access
from handoffs.rules.kinds import Status
from handoffs.rules.snapshots import MAX_SNAPSHOT_BYTES
from handoffs.web import forms, rows
from handoffs.web.snapshots.sides import side_by_side
from handoffs.web.visit import Visit, actors_of, paged, visit

_LINES_A_PAGE = 100
_CHARACTERS_A_PAGE = 50_000
_RECORDS_AT_FIRST = 15
_FATES = {
    "at_stake": "A recovery would set these aside",
    "set_aside": "A recovery has set these aside",
    "staying": "These stay, whatever you decide",
}


class MemoryForm(forms.Form):
    text = forms.Words(
        label="The agent's memory now",
        help_text="It is only compared, and not saved.",
        widget=django_forms.Textarea(attrs={"rows": 6}),
    )

    def clean_text(self) -> str:
        if len(self.cleaned_data["text"].encode()) > MAX_SNAPSHOT_BYTES:
            raise django_forms.ValidationError("The limit is 1 MB, as for a snapshot. Paste a part of it.")
        return str(self.cleaned_data["text"])


@login_required
@require_safe
def listing(request: HttpRequest, task: str) -> HttpResponse:
    here = visit(request, task)
    shown = paged(request, since_snapshot.snapshots_of(here.task))
    listed = list(zip(shown, _rows(list(shown), timezone.now()), strict=True))
    return render(request, "snapshots/list.html", {"task": here.task, "page": shown, "snapshots": listed})


@login_required
@require_http_methods(["GET", "HEAD", "POST"])
def page(request: HttpRequest, task: str, ref: str) -> HttpResponse:
    """A POST brings a pasted memory, and changes nothing."""
    here, now = visit(request, task), timezone.now()
    snapshot = snapshots.get_snapshot(here.task, ref)
    tab = tab if (tab := request.GET.get("tab")) in ("text", *_FATES) else "changes"
    form = MemoryForm(request.POST if request.method == "POST" else None)
    context = _standing(here, snapshot, now) | {
        "tab": tab,
        "form": form,
        "next_item": inbox.next_for(actors_of(request), now, besides=request.path),
    }
    if tab == "text":
        shown = paged(request, snapshot.output, _CHARACTERS_A_PAGE)
        context |= {"page": shown, "text": shown.object_list}
    else:
        context |= _records_since(request, snapshot, tab, now)
    if tab == "changes":
        context |= _memories(request, snapshot, form.cleaned_data["text"] if form.is_valid() else None)
    return render(request, "snapshots/page.html", context, status=422 if form.errors else 200)


def _standing(here: Visit, snapshot: Record, now: datetime) -> dict[str, Any]:
    task, role = here.task, snapshots.role_of(snapshot)
    may_end_a_run = snapshot.status == Status.EXPIRED or here.actor.may(access.FORCE)
    return {
        "task": task,
        "actor": here.actor,
        "place": "snapshot",
        "snapshot": snapshot,
        "steps_since": int(task.spent.get("steps", 0)) - snapshot.fields["steps_before"],
        "recovery": since_snapshot.last_recovery(snapshot),
        "latest": handoffs.latest(task, role),
        "in_the_way": not may_end_a_run and runs.at_work(task, role, now),
    }


def _memories(request: HttpRequest, snapshot: Record, pasted: str | None) -> dict[str, Any]:
    later = since_snapshot.later_than(snapshot) if pasted is None else None
    if (text := later.text if later else pasted) is None:
        return {}
    sides = side_by_side(snapshot.output, text)
    return {"later": later, "pasted": later is None, "sides": sides, "page": paged(request, sides.pairs, _LINES_A_PAGE)}


def _records_since(request: HttpRequest, snapshot: Record, tab: str, now: datetime) -> dict[str, Any]:
    """The first few of each fate, or a page of the one that the tab names."""
    fates = vars(since_snapshot.fates_after(snapshot, now))

    def group(name: str, pks: Sequence[int]) -> dict[str, Any]:
        found = list(snapshots.written_since(snapshot).filter(pk__in=pks))
        return {"name": name, "heading": _FATES[name], "rows": _rows(found, now), "count": len(fates[name])}

    if tab in _FATES:
        shown = paged(request, fates[tab])
        return {"page": shown, "fates": [group(tab, list(shown))] if fates[tab] else []}
    return {"fates": [group(name, fates[name][:_RECORDS_AT_FIRST]) for name in _FATES if fates[name]]}


def _rows(found: list[Record], now: datetime) -> list[rows.Row]:
    return [rows.row_of(fact, None) for fact in review.facts_of(found, now)]
