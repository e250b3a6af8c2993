from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_safe

from handoffs.reads import inbox
from handoffs.reads.inbox_items import MOST_OF_EACH, Turn
from handoffs.rules import access
from handoffs.rules.chain import fingerprint
from handoffs.web.visit import actors_of, is_htmx


@login_required
@require_safe
def page(request: HttpRequest) -> HttpResponse:
    actors = actors_of(request)
    items = inbox.items(actors, timezone.now())
    signature = fingerprint([item.url for item in items if item.turn == Turn.YOURS])[:16]
    if is_htmx(request) and "seen" in request.GET:
        # The list must not move under the reader, so the strip only says that it has changed.
        changed = request.GET["seen"] != signature
        return render(request, "parts/inbox_changed.html") if changed else HttpResponse(status=204)
    context = {
        "turns": [(turn, [item for item in items if item.turn == turn]) for turn in Turn],
        "waiting_for_you": inbox.count_among(items),
        "signature": signature,
        "several_projects": len(actors) > 1,
        "no_project": not actors,
        "first_use": not inbox.has_an_agent(list(actors)),
        "may_create": any(actor.may(access.CREATE) for actor in actors.values()),
        "most": MOST_OF_EACH,
    }
    return render(request, "inbox.html", context)


def badge(request: HttpRequest) -> dict[str, Any]:
    """Counted only if a template asks."""
    return {"waiting_for_you": lambda: inbox.count_yours(actors_of(request), timezone.now())}
