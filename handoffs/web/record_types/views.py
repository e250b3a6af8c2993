"""A project's record types, for all its people to read and try."""

from itertools import pairwise, zip_longest

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_GET, require_http_methods

from handoffs.models import RecordType
from handoffs.reads.actors import project_of
from handoffs.reads.record_types import definition_of, get_type, latest_types, versions_of
from handoffs.rules import access
from handoffs.rules.record_types import gate_sentences
from handoffs.rules.refusals import Refusal
from handoffs.web import forms
from handoffs.web.record_types.changes import changes
from handoffs.web.record_types.fields import table_of
from handoffs.web.record_types.sample import SampleForm
from handoffs.web.record_types.typed_json import as_typed
from handoffs.web.visit import member, paged


@login_required
@require_GET
def listing(request: HttpRequest, project: int) -> HttpResponse:
    actor = member(request, project)
    rows = paged(request, latest_types(project))
    context = {
        "project": project_of(actor),
        "page": rows,
        "types": [(row, gate_sentences(definition_of(row))) for row in rows],
        "may_edit": actor.may(access.DEFINE_TYPES),
    }
    return render(request, "record_types/list.html", context)


@login_required
@require_http_methods(["GET", "POST"])
def page(request: HttpRequest, project: int, name: str) -> HttpResponse:
    """A POST only tries a sample."""
    actor = member(request, project)
    shown = get_type(project, name, _version(request))
    definition = definition_of(shown)
    sample = SampleForm(request.POST if request.method == "POST" else None)
    verdict = sample.verdict(definition)
    forms.focus_first_error([sample])
    schemas = {"ask": definition.ask_schema, "result": definition.result_schema}
    versions = paged(request, versions_of(project, name), size=10)
    context = {
        "project": project_of(actor),
        "type": shown,
        "latest": versions.paginator.count,
        "sides": [(side, table_of(schema), as_typed(schema)) for side, schema in schemas.items()],
        "gates": gate_sentences(definition),
        "sample": sample,
        "verdict": verdict,
        "page": versions,
        "versions": _with_changes(list(versions)),
        "may_edit": actor.may(access.DEFINE_TYPES),
    }
    return render(request, "record_types/page.html", context, status=422 if sample.errors else 200)


def _version(request: HttpRequest) -> int | None:
    asked = request.GET.get("version", "")
    if asked and not (asked.isdecimal() and len(asked) < 10):
        raise Refusal("not_found", "There is no such version.")
    return int(asked) if asked else None


def _with_changes(rows: list[RecordType]) -> list[tuple[RecordType, list[str] | None]]:
    """Newest first. The first version changed nothing."""
    oldest = rows[-1]
    earlier = versions_of(oldest.project_id, oldest.name).filter(version=oldest.version - 1)
    definitions = [definition_of(row) for row in (*rows, *earlier)]
    told = [changes(old, new) for new, old in pairwise(definitions)]
    return list(zip_longest(rows, told))
