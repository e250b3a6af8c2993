"""The Requirements page, and what can be done from it to a proposal or a request."""

from dataclasses import dataclass

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST, require_safe

from handoffs.models import Record, Task
from handoffs.reads import records, review, revisions
from handoffs.rules import access, budget
from handoffs.rules.kinds import REQUIREMENTS, Kind, Status, ref_order
from handoffs.rules.refusals import Refusal
from handoffs.rules.states import TaskState
from handoffs.web import places
from handoffs.web.act import revisable
from handoffs.web.requirements import checking, history, sentences
from handoffs.web.requirements.sentences import Terms
from handoffs.web.visit import caller, paged, visit
from handoffs.writes import messages as message_writes
from handoffs.writes import records as record_writes

_REVISIONS_A_PAGE = 10
_MOST_WAITING = 30
_GONE = "That has already been dealt with."
_AFTER_PASSING: dict[str, str] = {
    TaskState.ACTIVE: "The requirements are as they were.",
    TaskState.DONE: "The task is active again.",
    TaskState.STOPPED: "The task stays stopped until it is resumed.",
}


@dataclass(frozen=True)
class Item:
    record: Record
    terms: Terms
    inherited: bool


@login_required
@require_safe
def page(request: HttpRequest, task: str) -> HttpResponse:
    here, now = visit(request, task), timezone.now()
    found, actor = here.task, here.actor
    items = _items(found)
    events = paged(request, revisions.events_of(found).reverse(), _REVISIONS_A_PAGE)
    context = {
        "task": found,
        "actor": actor,
        "in_force": {
            kind.value: [item for item in items if (item.record.kind, item.record.status) == (kind, Status.CURRENT)]
            for kind in (*REQUIREMENTS, Kind.DECISION)
        },
        "proposals": [item for item in items if item.record.status == Status.PROPOSED],
        "requests": records.open_requests([found.project_id]).filter(task=found)[:_MOST_WAITING],
        "questions": review.unanswered(found, now),
        "answered": review.answered(found),
        "place": "requirements",
        "allowance": sentences.allowance(found.budget),
        "left": budget.describe(found.budget_left) if found.budget_left != found.budget else "",
        "page": events,
        "entries": history.entries(found, list(events)),
        "created": None if events.has_next() else found.events.order_by("seq").first(),
        "may_revise": actor.may(access.REVISE) and revisable(found),
        "may_confirm": actor.may(access.CONSTRAIN) and revisable(found),
        "may_set_rules": actor.may(access.SET_STANDING_RULES),
    }
    return render(request, "requirements/page.html", context)


def _items(task: Task) -> list[Item]:
    """The requirements, and those decisions that came from the project."""
    standing = {(rule.kind, rule.text, tuple(rule.paths)) for rule in task.project.standing_rules.all()}
    items = []
    for record in sorted(records.live_of(task, *REQUIREMENTS, Kind.DECISION), key=lambda r: ref_order(r.origin)):
        # Only the server puts a permission in force without a person's word.
        by_default = record.kind == Kind.PERMISSION and record.status == Status.CURRENT and not record.by_person
        inherited = (
            "standing" in record.fields
            or (record.kind, record.text, tuple(record.paths)) in standing
            or (by_default and "confirmed_by" not in record.fields)
        )
        if inherited or record.kind != Kind.DECISION:
            items.append(Item(record, Terms.of(record), inherited))
    return items


@login_required
@require_POST
def confirm(request: HttpRequest, task: str, ref: str) -> HttpResponse:
    here = visit(request, task)
    proposal = records.get_record(here.task, ref)
    try:
        if request.POST.get("step") == "save":
            return checking.save(request, here)
        if proposal.status != Status.PROPOSED:
            raise Refusal("wrong_state", _GONE)
        goals = records.live_of(here.task, Kind.GOAL).filter(status=Status.CURRENT)
        old = goals.first() if proposal.kind == Kind.GOAL else None
        change = sentences.change_of(Terms.of(old) if old else None, Terms.of(proposal))
        body = {"confirm": [proposal.ref], "source": f"{here.actor.name}, confirming what {proposal.author} proposed"}
        return checking.check_page(request, here, body, [change], {})
    except Refusal as refusal:
        if refusal.status != 409:
            raise
        proposal.refresh_from_db()
        still_open = proposal.status == Status.PROPOSED
        messages.error(request, "Someone else saved first. Read their change, then confirm." if still_open else _GONE)
        return redirect("requirements", task)


@login_required
@require_POST
def dismiss(request: HttpRequest, task: str, ref: str) -> HttpResponse:
    here = visit(request, task)
    record = records.get_record(here.task, ref)
    if (record.kind == Kind.REQUEST and record.live) or record.status == Status.PROPOSED:
        record_writes.close(caller(request, here.actor), task, record.ref)
        messages.success(request, "It is dismissed. The requirements are as they were.")
    else:
        messages.success(request, _GONE)
    return _back(request, here.task)


@login_required
@require_POST
def pass_on(request: HttpRequest, task: str, ref: str) -> HttpResponse:
    here = visit(request, task)
    state = message_writes.pass_on(here.actor, task, ref)
    messages.success(request, f"It is passed to the agent as work to do. {_AFTER_PASSING[state]}" if state else _GONE)
    return _back(request, here.task)


def _back(request: HttpRequest, task: Task) -> HttpResponse:
    return redirect(places.address(request, task, places.named_in(request) or "requirements"))
