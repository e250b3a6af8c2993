"""What a task's first page leads with: its result, and whatever stands in the way of one."""

from datetime import datetime
from typing import Any

from handoffs.models import Record, Task
from handoffs.reads import actions, citations, comparison, records, results, review
from handoffs.rules import access
from handoffs.rules.comparison import Comparison
from handoffs.rules.intents import Intent
from handoffs.rules.kinds import Kind, Status
from handoffs.web import rows
from handoffs.web.act import revisable
from handoffs.web.claims import Claim
from handoffs.web.comparison.table import line_of
from handoffs.web.visit import Visit

_MOST_LISTED = 30


def has_one_to_show(task: Task) -> bool:
    return comparison.has_rules(task) or task.records.filter(kind=Kind.RESULT).exists()


def overview(here: Visit, now: datetime) -> dict[str, Any]:
    task, actor = here.task, here.actor
    asking = list(actions.with_status(task, Status.AWAITING_APPROVAL)[:_MOST_LISTED])
    ask = list(records.live_of(task, Kind.ASK)) if task.parent_id else []
    table, leading = comparison.comparison_of(task, now), results.leading(task)
    refused = task.records.filter(kind=Kind.RESULT, status=Status.REJECTED).defer("output")
    questions = review.unanswered(task, now)
    requests = list(records.open_requests([task.project_id]).filter(task=task)[:_MOST_LISTED])
    context = {
        "result": leading,
        "table": table,
        "refused_count": refused.count(),
        "last_refused": refused.order_by("pk").last(),
        "questions": questions,
        "answered": review.answered(task),
        "lacks_documents": bool(table.criteria) and not task.source_versions.exists(),
        "asked": any(question.fields.get("raised") for question in questions),
        "actions": [rows.row_of(records.fact_of(action, {}, now), here) for action in asking],
        "ask": rows.filled(task, [rows.row_of(records.fact_of(one, {}, now), None) for one in ask]),
        "requests": requests,
        "change_waits": any(request.fields["intent"] == Intent.CHANGE for request in requests),
        "missing": citations.missing_documents(task),
        "to_review": citations.needing_review(task).count(),
        "may_accept": actor.may(access.ACCEPT),
        "may_revise": actor.may(access.REVISE) and revisable(task),
    }
    return context | (_evidence(leading, table, now) if leading and leading.status == Status.CURRENT else {})


def _evidence(result: Record, table: Comparison, now: datetime) -> dict[str, Any]:
    """The chosen candidate's cells, and then whatever else the result rests on."""
    chosen = table.candidate(result.fields.get("selects", ""))
    cells = chosen.cells if chosen else []
    grounds = citations.grounds_of(result).exclude(ref__in=[c.ref for cell in cells for c in cell.reading.claims])
    return {
        "cells": line_of(chosen, []).cells if chosen else [],
        "grounds": [Claim(fact) for fact in review.facts_of(list(grounds[:_MOST_LISTED]), now)],
        "grounds_count": grounds.count(),
    }
