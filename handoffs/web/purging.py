"""Purging a secret: an admin types it, sees where it is, and confirms."""

from django import forms as django_forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods

from handoffs.rules import access
from handoffs.rules.refusals import Invalid
from handoffs.rules.secrets.tally import tally
from handoffs.web import forms
from handoffs.web.visit import visit
from handoffs.writes import purges
from handoffs.writes.ledger import Caller
from handoffs.writes.schemas.base import parse
from handoffs.writes.schemas.purges import Purge

# A browser would remember what is typed, and may send it away to check the spelling.
_UNSHARED = {"autocomplete": "off", "autocapitalize": "off", "spellcheck": "false"}


class PurgeForm(forms.Form):
    text = forms.Words(
        label="The secret",
        help_text="Exactly as it was written.",
        widget=django_forms.Textarea(attrs={"rows": 3, **_UNSHARED}),
    )


@sensitive_post_parameters()
@never_cache
@login_required
@require_http_methods(["GET", "POST"])
def page(request: HttpRequest, task: str) -> HttpResponse:
    to = visit(request, task)
    to.actor.require(access.PURGE)
    form, found = PurgeForm(request.POST or None), None
    if form.is_valid():
        try:
            given = parse(Purge, {"text": form.cleaned_data["text"], "preview": "confirmed" not in request.POST})
            found = purges.purge(Caller(to.actor), task, given).body
        except Invalid as refusal:
            form.add_refusal(refusal)
    if found and not found["preview"]:
        done = f"The secret is erased from {tally(found['erased'])}." if found["erased"] else "It is gone already."
        messages.success(request, " ".join([done, *found["left"]]))
        return redirect(to.task)
    forms.focus_first_error([form])
    places = [tally({name: count}) for name, count in found["erased"].items()] if found else []
    context = {"task": to.task, "form": form, "found": found, "places": places}
    return render(request, "tasks/purge.html", context, status=422 if form.errors else 200)
