"""The page that an invitation's link opens. Only a POST uses it up, since mail scanners open links."""

from django import forms as django_forms
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.forms import SetPasswordForm
from django.contrib.auth.hashers import make_password
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods

from handoffs.models import Invitation, Person
from handoffs.reads import invitations as reading
from handoffs.rules.refusals import Invalid, Refusal
from handoffs.web import attempts, forms
from handoffs.web.account_forms import EmailForm, explain_passwords
from handoffs.web.oidc import newcomers
from handoffs.web.projects.fields import DUTIES
from handoffs.web.sessions import saved_with_session
from handoffs.web.visit import person_of
from handoffs.writes import identities, invitations


class NameForm(EmailForm):
    name = forms.Line(
        label="Your name",
        help_text="It stands beside all that you do, and cannot be changed.",
        widget=django_forms.TextInput(attrs={"autocomplete": "username"}),
    )
    field_order = ["name", "email"]


class NewcomerForm(NameForm, SetPasswordForm):  # type: ignore[type-arg]
    pass


@sensitive_post_parameters("new_password1", "new_password2")
@require_http_methods(["GET", "HEAD", "POST"])
def page(request: HttpRequest, secret: str) -> HttpResponse:
    try:
        if request.method == "POST" and request.user.is_authenticated:
            with saved_with_session(request):
                invitation = invitations.accept(secret, person_of(request))
            return _welcome(request, invitation)
        return _offer(request, secret)
    except Refusal as refusal:
        if refusal.code in ("not_found", "gone"):
            attempts.count_bad_link(request)
        context = {"heading": "This invitation cannot be used", "detail": refusal.detail}
        return render(request, "error.html", context, status=refusal.status)


def _offer(request: HttpRequest, secret: str) -> HttpResponse:
    invitation = reading.by_secret(secret)
    reading.require_open(invitation, timezone.now())
    sent = request.POST if request.method == "POST" else None
    if proof := newcomers.vouched_for(request):
        form = NameForm(sent, initial={"name": proof.name, "email": invitation.email or proof.email})
    else:
        form = NewcomerForm(Person(), sent, initial={"email": invitation.email})
        form.fields["name"].help_text += " You sign in with it."
        explain_passwords(form, "Password")
    if form.is_valid():
        data = form.cleaned_data
        password_hash = make_password(data.get("new_password1"))
        try:
            with saved_with_session(request):
                person = invitations.accept_as_newcomer(secret, data["name"], data["email"], password_hash)
                if proof:
                    identities.link(person, proof)
                login(request, person)
        except Invalid as refusal:
            form.add_refusal(refusal)
        else:
            return attempts.remember_browser(_welcome(request, invitation), person.username)
    forms.focus_first_error([form])
    duties = [(role, DUTIES[role]) for role in invitation.roles]
    context = {"invitation": invitation, "duties": duties, "form": form, "proof": proof}
    return render(request, "projects/join.html", context, status=422 if form.is_bound else 200)


def _welcome(request: HttpRequest, invitation: Invitation) -> HttpResponse:
    messages.success(request, f"You have joined the project {invitation.project}.")
    return redirect("inbox")
