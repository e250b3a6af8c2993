"""The comparison, its export, and the evidence behind one of its cells."""

from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_safe

from handoffs.reads import citations, comparison, records, review
from handoffs.rules import access, values
from handoffs.rules.dependencies import cause_of
from handoffs.rules.kinds import Basis, Kind, Status
from handoffs.web import places
from handoffs.web.claims import Claim
from handoffs.web.comparison.table import best_first, line_of
from handoffs.web.documents.downloads import attachment
from handoffs.web.passages import passages_of
from handoffs.web.visit import paged, visit

_CANDIDATES_A_PAGE = 20
_MOST_INPUTS = 30


@login_required
@require_safe
def page(request: HttpRequest, task: str) -> HttpResponse:
    here, now = visit(request, task), timezone.now()
    table = comparison.comparison_of(here.task, now)
    shown = paged(request, best_first(table.candidates), _CANDIDATES_A_PAGE)
    unanswered = review.unanswered(here.task, now) if table.none_eligible else []
    context = {
        "task": here.task,
        "actor": here.actor,
        "place": "comparison",
        "table": table,
        "rules": [values.sentence(criterion.fields["rule"]) for criterion in table.criteria],
        "page": shown,
        "lines": [line_of(candidate, table.other_fields) for candidate in shown],
        "asked": any(question.fields.get("raised") for question in unanswered),
        "missing": citations.missing_documents(here.task),
        "to_review": citations.needing_review(here.task).count(),
        "may_attest": here.actor.may(access.ATTEST),
    }
    return render(request, "comparison/page.html", context)


@login_required
@require_safe
def export(request: HttpRequest, task: str, format: comparison.Spreadsheet) -> HttpResponseBase:
    return attachment(*comparison.export(visit(request, task).task, timezone.now(), format))


@login_required
@require_safe
def evidence(request: HttpRequest, task: str, ref: str) -> HttpResponse:
    here, now = visit(request, task), timezone.now()
    record = records.get_record(here.task, ref)
    if record.kind not in (Kind.CLAIM, Kind.OBSERVATION):
        raise Http404
    fact, *inputs = review.facts_of([record, *citations.grounds_of(record)], now)
    claim, place = Claim(fact), places.named_in(request) or "comparison"
    outdated = claim.basis == Basis.CALCULATED and any(cause_of(one.kind, one.status) for one in inputs)
    reviewable = fact.kind == Kind.CLAIM and fact.status == Status.NEEDS_REVIEW and claim.basis != Basis.ASSUMED
    context = {
        "task": here.task,
        "actor": here.actor,
        "place": place,
        "back": places.address(request, here.task, place),
        "claim": claim,
        "passages": passages_of(record),
        "grounds": [Claim(one) for one in inputs[:_MOST_INPUTS]],
        "confirmable": (claim.unconfirmed or reviewable) and not outdated,
        "may_attest": here.actor.may(access.ATTEST),
    }
    return render(request, "comparison/evidence.html", context)
