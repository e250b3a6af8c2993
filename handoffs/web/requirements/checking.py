"""The check page that stands before every revision, and the saving of exactly what it showed."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone

from handoffs.reads import comparison
from handoffs.rules.refusals import Refusal
from handoffs.web.requirements.consequences import outlook
from handoffs.web.requirements.sentences import Change
from handoffs.web.visit import Visit, caller
from handoffs.writes import revisions
from handoffs.writes.ledger import Caller
from handoffs.writes.schemas.base import parse
from handoffs.writes.schemas.tasks import Revision


def check_page(
    request: HttpRequest, here: Visit, body: Mapping[str, Any], changes: Sequence[Change], typed: Mapping[str, Any]
) -> HttpResponse:
    """`typed` is carried along, so that the form can be shown again as it was left."""
    task, revision = here.task, {"base_revision": here.task.revision, **body}
    preview = revisions.revise(Caller(here.actor), task.key, parse(Revision, revision | {"preview": True})).body
    before = comparison.comparison_of(task, timezone.now())
    context = {
        "task": task,
        "changes": changes,
        "source": body["source"],
        "outlook": outlook(task, before, preview, budget_changes="budget" in body),
        "checked": json.dumps(revision),
        "typed": list(typed.items()),
    }
    return render(request, "requirements/check.html", context)


def save(request: HttpRequest, here: Visit) -> HttpResponse:
    try:
        checked = json.loads(request.POST.get("checked", ""))
    except (ValueError, RecursionError):
        raise Refusal("invalid", "That form could not be read. Check the change again.") from None
    saved = revisions.revise(caller(request, here.actor), here.task.key, parse(Revision, checked))
    messages.success(request, f"Saved as revision {saved.body['revision']}. It is in force now.")
    return redirect("requirements", here.task.key)
