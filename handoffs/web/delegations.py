"""The tree of delegations that a task is part of, and its owner's decision once its own have ended."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_safe

from handoffs.models import Task
from handoffs.reads import delegation_tree, delegations, handoffs, inbox, records, runs, tasks
from handoffs.reads.readiness import wants_a_run
from handoffs.rules import budget
from handoffs.rules.kinds import Status
from handoffs.rules.states import TaskState
from handoffs.web import delegation_acts
from handoffs.web.act import Act
from handoffs.web.delegated import Delegated
from handoffs.web.sheets import Sheet, sheets_for
from handoffs.web.visit import actors_of, visit

_TASKS_A_PAGE = 40
_ENDINGS = {
    Status.COMPLETED: "completed",
    Status.FAILED: "failed",
    Status.EXPIRED: "not answered in time",
    Status.CANCELLED: "cancelled",
}


@dataclass(frozen=True)
class Branch:
    task: Task
    work: Delegated | None = None  # the root has none
    sheets: list[Sheet] = field(default_factory=list)

    @property
    def acts(self) -> list[Act]:
        fact = self.work.fact if self.work else None
        return [act for act in delegation_acts.ACTS if fact and fact.live and act.fits(fact)]

    @property
    def share(self) -> str:
        cap = budget.describe(self.task.budget)
        used = budget.describe({unit: self.task.spent[unit] for unit in self.task.budget if self.task.spent.get(unit)})
        return f"{cap}; used: {used}" if used else cap


@login_required
@require_safe
def page(request: HttpRequest, task: str) -> HttpResponse:
    here, now = visit(request, task), timezone.now()
    order = delegation_tree.in_order(here.task)
    own_page = order.index(here.task.pk) // _TASKS_A_PAGE + 1
    shown = Paginator(order, _TASKS_A_PAGE).get_page(request.GET.get("page", own_page))
    context = {
        "task": here.task,
        "actor": here.actor,
        "place": "delegations",
        "page": shown,
        "branches": _branches(here.task, delegation_tree.tasks_of(list(shown)), now) if len(order) > 1 else [],
        "next_item": inbox.next_for(actors_of(request), now, besides=request.path),
    }
    return render(request, "delegations/page.html", context | _decision(here.task, now))


def _branches(task: Task, shown: list[Task], now: datetime) -> list[Branch]:
    made = delegations.delegations_of([one for one in shown if one.parent_id])
    # Only the first few results are read, so those that this task waits for come first.
    keys = sorted(made, key=lambda key: (made[key].task_id != task.pk, not made[key].live, made[key].pk))
    facts = {key: records.fact_of(made[key], {}, now) for key in keys}
    sheets = dict(zip(keys, sheets_for(task.key, facts.values(), now), strict=True))
    return [
        Branch(tasks.as_it_stands(one), Delegated(facts[one.key]), sheets[one.key]) if one.parent_id else Branch(one)
        for one in shown
    ]


def _decision(task: Task, now: datetime) -> dict[str, Any]:
    tally = delegation_tree.tally(task, now)
    if task.state != TaskState.ACTIVE or not tally or tally[Status.OPEN]:
        return {}
    role = tasks.declared_role(task, None)
    return {
        "endings": ", ".join(f"{tally[status]:,} {words}" for status, words in _ENDINGS.items() if tally[status]),
        "latest": handoffs.latest(task, role),
        "at_work": runs.at_work(task, role, now),
        "wanted": wants_a_run(task, role),
    }
