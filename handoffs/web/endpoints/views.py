"""The agents elsewhere to which a project's work can be sent."""

from typing import Any

from django import forms as django_forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods

from handoffs.reads import endpoints as reading
from handoffs.reads.actors import Actor, project_of
from handoffs.rules import access
from handoffs.rules.refusals import Invalid, Refusal
from handoffs.web import forms
from handoffs.web.visit import member
from handoffs.writes import endpoints
from handoffs.writes.schemas.base import parse
from handoffs.writes.schemas.endpoints import NewEndpoint


class AddressForm(forms.Form):
    url = forms.Line(
        label="Address",
        help_text="Its JSON-RPC address, such as https://agents.example.com/a2a",
        widget=django_forms.TextInput(attrs={"inputmode": "url"}),
    )
    token = forms.Line(
        label="Token",
        required=False,
        help_text="Sent with each call as a bearer token. It is never shown again.",
        widget=django_forms.PasswordInput(attrs={"autocomplete": "new-password"}),
    )


class NewForm(AddressForm):
    name = forms.Line(label="Name", help_text="What agents delegate to, such as sourcing")


class ChangeForm(AddressForm):
    drop_token = django_forms.BooleanField(label="Stop sending a token", required=False)


@sensitive_post_parameters("token")
@login_required
@require_http_methods(["GET", "POST"])
def page(request: HttpRequest, project: int) -> HttpResponse:
    actor = member(request, project)
    form = NewForm(request.POST if request.method == "POST" else None)
    if form.is_bound:
        actor.require(access.REGISTER_ENDPOINTS)
    if form.is_valid() and _save(request, actor, form.cleaned_data["name"], form):
        return redirect("endpoints", project)
    _show_errors(form)
    waiting = reading.open_work(project)
    context = {
        "project": project_of(actor),
        "endpoints": [(found, waiting.get(found.key, 0)) for found in reading.current(project).order_by("key")],
        "form": form,
        "may_edit": actor.may(access.REGISTER_ENDPOINTS),
    }
    return render(request, "endpoints/page.html", context, status=422 if form.is_bound else 200)


@sensitive_post_parameters("token")
@login_required
@require_http_methods(["GET", "POST"])
def edit(request: HttpRequest, project: int, name: str) -> HttpResponse:
    actor = member(request, project)
    actor.require(access.REGISTER_ENDPOINTS)
    endpoint = reading.get_endpoint(project, name)
    form = ChangeForm(request.POST if request.method == "POST" else None, initial={"url": endpoint.url})
    if endpoint.token:
        form.fields["token"].label = "New token"
        form.fields["token"].help_text = "Left empty, the saved one is kept, unless the address changes."
    if form.is_valid() and _save(request, actor, endpoint.name, form):
        return redirect("endpoints", project)
    _show_errors(form)
    context = {"project": project_of(actor), "endpoint": endpoint, "form": form}
    return render(request, "endpoints/edit.html", context, status=422 if form.is_bound else 200)


def _show_errors(form: AddressForm) -> None:
    if form.errors and form.data.get("token") and "token" not in form.errors:
        form.add_error("token", "Enter the token again. It is never sent back to a page.")
    forms.focus_first_error([form])


def _save(request: HttpRequest, actor: Actor, name: str, form: AddressForm) -> bool:
    data = form.cleaned_data
    given: dict[str, Any] = {"url": data["url"]}
    if data["token"] or data.get("drop_token"):
        given["token"] = data["token"] or None
    try:
        taken = reading.named(actor.project_id, name) if isinstance(form, NewForm) else None
        # The same address again is a second click.
        if taken and taken.url != data["url"]:
            raise Invalid({"name": f"There is already an endpoint called {taken.name}. Change that one instead."})
        saved, _ = endpoints.register(actor, name, parse(NewEndpoint, given))
    except Refusal as refusal:
        form.add_refusal(refusal)
        return False
    how = "with its token" if saved.token else "with no token"
    messages.success(request, f"Saved. New work for {saved.name} goes to this address, {how}.")
    return True


@login_required
@require_http_methods(["GET", "POST"])
def remove(request: HttpRequest, project: int, name: str) -> HttpResponse:
    actor = member(request, project)
    actor.require(access.REGISTER_ENDPOINTS)
    if request.method == "GET":
        endpoint = reading.get_endpoint(project, name)
        waiting = reading.open_work(project).get(endpoint.key, 0)
        context = {"project": project_of(actor), "endpoint": endpoint, "waiting": waiting}
        return render(request, "endpoints/remove.html", context)
    # A second click finds it gone.
    if reading.named(project, name):
        endpoints.remove(actor, name)
    messages.success(request, "The endpoint is removed.")
    return redirect("endpoints", project)
