"""The list of tasks, a task's page, and the pages of its records."""

from dataclasses import replace
from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_safe

from handoffs.models import Record, Task
from handoffs.reads import handoffs, records, review, runs, task_list
from handoffs.reads.handover import present
from handoffs.reads.readiness import bring_up_to_date, wants_a_run
from handoffs.reads.tasks import declared_role
from handoffs.rules import access
from handoffs.rules.findings import blocker_in
from handoffs.rules.kinds import REQUIREMENTS, Kind
from handoffs.rules.states import TaskState
from handoffs.rules.visible import storable
from handoffs.web import places, result, rows, sheets
from handoffs.web.audit import lists
from handoffs.web.audit.leave import grounds_now, leaves_for
from handoffs.web.audit.sifting import Sieve
from handoffs.web.csv_lists import exportable_projects, wants_csv
from handoffs.web.gauges import gauges
from handoffs.web.groups import Group, grouped, in_page_order
from handoffs.web.passages import passages_of
from handoffs.web.visit import actors_of, is_htmx, paged, visit

_STATES = {"active": "Active", "stopped": "Stopped", "done": "Finished", "all": "All"}
_TABS = ("records", "handover", "closed", "history")
_RECENT_HANDOFFS = 30


@login_required
@require_safe
def listing(request: HttpRequest) -> HttpResponseBase:
    actors = actors_of(request)
    state = state if (state := request.GET.get("state")) in _STATES else "active"
    words = storable(request.GET.get("q", "")[:200]).strip()
    with_children = bool(words or request.GET.get("delegated"))
    projects = exportable_projects(request) if wants_csv(request) else list(actors)
    found = task_list.matching(projects, None if state == "all" else state, words)
    listed = found if with_children else found.filter(parent=None)
    if wants_csv(request):
        return lists.of_tasks(listed)
    context = {
        "page": paged(request, listed),
        "has_tasks": task_list.matching(projects, None, "").exists,  # Only an empty list asks.
        "may_export": any(actor.may(access.EXPORT) for actor in actors.values()),
        "first_project": min(actors, default=None),
        "with_children": with_children,
        "children": 0 if words else found.exclude(parent=None).count(),
        "states": _STATES,
        "state": state,
        "words": words,
        "several_projects": len(actors) > 1,
        "may_create": any(actor.may(access.CREATE) for actor in actors.values()),
    }
    return render(request, "tasks/list.html", context)


@login_required
@require_safe
def page(request: HttpRequest, task: str) -> HttpResponse:
    here, now = visit(request, task), timezone.now()
    found = here.task
    has_result = result.has_one_to_show(found)
    tab = tab if (tab := request.GET.get("tab")) in _TABS else "result" if has_result else "records"
    role = declared_role(found, request.GET.get("role"))
    latest = handoffs.latest(found, role)
    run = runs.unended(found, role)
    context = gauges(found) | {
        "task": found,
        "actor": here.actor,
        "tab": tab,
        "tabs": _TABS,
        "role": role,
        "latest": bring_up_to_date(latest, now) if latest else None,
        "run": run,
        "run_state": run.state_at(now) if run else None,
        "wanted": wants_a_run(found, role),
        "active": found.state == TaskState.ACTIVE,
        "has_result": has_result,
        "place": "result" if tab == "result" else places.RECORDS if has_result else "",
    }
    if tab == "result":
        return render(request, "tasks/result.html", context | result.overview(here, now))
    if tab == "records":
        current = present(found, role, now).handover
        shown = paged(request, in_page_order([*current.shown, *current.left_out]), 100)
        kept_as_evidence = found.copy_of_id and found.state != TaskState.ACTIVE
        context |= {"page": shown, "groups": grouped(found, shown, None if kept_as_evidence else here)}
    elif tab == "handover":
        made = present(found, role, now)
        context |= {"handover": made.handover, "blocker": blocker_in(made.findings)}
    elif tab == "closed":
        shown = paged(request, found.records.filter(live=False).defer("output").order_by("-pk"))
        closed = [rows.row_of(fact, None) for fact in review.facts_of(list(shown), now)]
        context |= {
            "page": shown,
            "groups": [Group("Closed and replaced, newest first", closed)] if closed else [],
        }
    else:
        context |= history_of(request, found)
    return render(request, "tasks/page.html", context)


def history_of(request: HttpRequest, task: Task) -> dict[str, Any]:
    versions = task.handoffs.select_related("run").defer(*handoffs.BULKY, "text").order_by("-number")
    return {
        "stretch": Sieve(task, kind="all").page(),
        "imported_runs": task.runs.filter(handoff=None).order_by("-number")[:_RECENT_HANDOFFS],
        "versions": versions[:_RECENT_HANDOFFS],
    }


@login_required
@require_safe
def record(request: HttpRequest, task: str, ref: str) -> HttpResponse:
    here, in_place = visit(request, task), is_htmx(request)
    evidence = review.evidence(records.get_record(here.task, ref), timezone.now())
    row = rows.row_of(evidence.fact, None if in_place else here)
    context = {"task": here.task, "actor": here.actor, "evidence": evidence, "in_place": in_place}
    context |= _with_content(request, evidence.record, row, in_place)
    context["passages"] = passages_of(evidence.record)
    if not in_place and evidence.record.kind == Kind.ACTION:
        context |= {"action": evidence.record, "leaves": leaves_for(evidence.record)}
    elif not in_place and evidence.record.kind in REQUIREMENTS:
        context["grounds"] = grounds_now(here.task, evidence.record.ref, timezone.now())
    # The tree names a delegation's slot after its child.
    own_slots = (f"#slot-{evidence.fact.ref}", f"#slot-{evidence.fact.fields.get('task')}")
    context["beneath_itself"] = request.headers.get("HX-Target", "").endswith(own_slots)
    return render(request, "parts/evidence.html" if in_place else "tasks/record.html", context)


def _with_content(request: HttpRequest, found: Record, row: rows.Row, in_place: bool) -> dict[str, Any]:
    """Only the page of an ask or an answer holds every value of it."""
    if in_place or found.kind not in (Kind.ASK, Kind.COMPLETION):
        return {"row": rows.filled(found.task, [row], asks=True)[0]}
    shown = paged(request, range(sheets.count_values(found)), sheets.VALUES_A_PAGE)
    sheet = sheets.sheet_of(found, timezone.now(), page=range(shown.start_index() - 1, shown.end_index()))
    return {"row": replace(row, sheets=[sheet]), "page": shown}
