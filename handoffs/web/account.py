"""Signing in, and a person's own page."""

from typing import Any, cast

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.decorators import login_required
from django.contrib.auth.forms import AuthenticationForm, PasswordChangeForm, SetPasswordForm
from django.contrib.auth.views import LoginView
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.encoding import iri_to_uri
from django.views.decorators.http import require_GET, require_http_methods

from handoffs.reads.identities import identity_of
from handoffs.rules import access
from handoffs.web import attempts
from handoffs.web.account_forms import EmailForm, explain_passwords
from handoffs.web.sessions import saved_with_session
from handoffs.web.visit import own_path, person_of
from handoffs.writes import people, provisioning, signin_links

_CAME_BY_LINK = "came_by_link"
# A cookie, so that a sign-in link, fetched in a terminal meanwhile, leads on to the page that was wanted.
_WANTED, _WANTED_SECONDS = "handoffs_wanted", 900


class SignInForm(AuthenticationForm):
    error_messages = {
        **AuthenticationForm.error_messages,
        "invalid_login": "That name and password do not match. Use your name, not your mail address.",
    }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].label = "Name"

    def clean(self) -> dict[str, Any]:
        request, name = cast(HttpRequest, self.request), self.cleaned_data.get("username")
        if not (name and self.cleaned_data.get("password")):
            return self.cleaned_data
        attempts.count_password(request, name)
        try:
            cleaned = super().clean()
        except DatabaseError:
            # Or trying again through an outage would lock the person out.
            attempts.forgive_password(request, name)
            raise
        attempts.forgive_password(request, name)
        return cleaned


class SignIn(LoginView):
    form_class = SignInForm
    template_name = "signin.html"
    redirect_authenticated_user = True

    def get(self, request: HttpRequest, *args: str, **kwargs: object) -> HttpResponse:
        response = super().get(request, *args, **kwargs)
        if wanted := iri_to_uri(self.get_redirect_url()):
            secure = settings.SESSION_COOKIE_SECURE
            response.set_cookie(_WANTED, wanted, _WANTED_SECONDS, secure=secure, httponly=True, samesite="Lax")
        return response

    def form_valid(self, form: AuthenticationForm) -> HttpResponse:
        person = form.get_user()
        with saved_with_session(self.request):
            # `manage.py createsuperuser` knows nothing of projects. Later, being in none means having been removed.
            if person.is_superuser and person.last_login is None and not person.memberships.exists():
                provisioning.ensure_member(person.username, provisioning.ensure_project(), *access.PEOPLE)
            response = super().form_valid(form)
        return attempts.remember_browser(response, person.username)


@require_GET
def by_link(request: HttpRequest, secret: str) -> HttpResponse:
    if link := signin_links.find(secret):
        with saved_with_session(request):
            if signin_links.use_up(link):
                login(request, link.person)
                request.session[_CAME_BY_LINK] = True
    if not request.user.is_authenticated:
        attempts.count_bad_link(request)
        return render(request, "signin.html", {"form": SignInForm(), "spent_link": True}, status=403)
    response = redirect(own_path(request.COOKIES.get(_WANTED, "")))
    response.delete_cookie(_WANTED)
    return attempts.remember_browser(response, person_of(request).username)


@login_required
@require_http_methods(["GET", "POST"])
def page(request: HttpRequest) -> HttpResponse:
    person = person_of(request)
    sets_email = "email" in request.POST
    email_form = EmailForm(request.POST if sets_email else None, initial={"email": person.email})
    if email_form.is_valid():
        people.set_email(person, email_form.cleaned_data["email"])
        messages.success(request, f"Your mail address is {'saved' if person.email else 'removed'}.")
        return redirect("account")
    # A link is how someone who has forgotten their password gets back in.
    knows_old = person.has_usable_password() and not request.session.get(_CAME_BY_LINK)
    form = (PasswordChangeForm if knows_old else SetPasswordForm)(person, None if sets_email else request.POST or None)
    explain_passwords(form, "New password")
    if knows_old and form.is_bound:
        attempts.count_password(request, person.username)
        if not form.has_error("old_password"):
            attempts.forgive_password(request, person.username)
    if form.is_valid():
        # Hashing is slow, so it is done before the transaction.
        form.save(commit=False)
        with saved_with_session(request):
            person.save()
            update_session_auth_hash(request, person)
            request.session.pop(_CAME_BY_LINK, None)
        messages.success(request, "Your password is saved.")
        return redirect("account")
    context = {
        "form": form,
        "email_form": email_form,
        "identity": identity_of(person),
        "mail_is_set_up": settings.HANDOFFS_MAIL,
    }
    return render(request, "account.html", context, status=422 if request.POST else 200)
