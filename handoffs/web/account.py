"""Signing in, and a person's own page."""

from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.decorators import login_required
from django.contrib.auth.forms import AuthenticationForm, PasswordChangeForm, SetPasswordForm
from django.contrib.auth.views import LoginView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.encoding import iri_to_uri
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from handoffs.reads.actors import project_of
from handoffs.rules import access
from handoffs.rules.refusals import Refusal
from handoffs.web.forms import POLICIES, PolicyForm
from handoffs.web.visit import actors_of, person_of
from handoffs.writes import people, projects
from handoffs.writes.schemas.base import parse
from handoffs.writes.schemas.tasks import ProjectPatch

_CAME_BY_LINK = "came_by_link"
# A cookie, so that a sign-in link, fetched in a terminal meanwhile, leads on to the page that was wanted.
_WANTED, _WANTED_SECONDS = "handoffs_wanted", 900


class SignIn(LoginView):
    template_name = "signin.html"
    redirect_authenticated_user = True

    def get(self, request: HttpRequest, *args: str, **kwargs: object) -> HttpResponse:
        response = super().get(request, *args, **kwargs)
        if wanted := iri_to_uri(self.get_redirect_url()):
            response.set_cookie(_WANTED, wanted, _WANTED_SECONDS, httponly=True, samesite="Lax")
        return response

    def form_valid(self, form: AuthenticationForm) -> HttpResponse:
        person = form.get_user()
        # `manage.py createsuperuser` knows nothing of projects.
        if person.is_superuser and not person.memberships.exists():
            people.ensure_member(person.username, people.ensure_project(), *access.PEOPLE)
        return super().form_valid(form)


@require_GET
def by_link(request: HttpRequest, secret: str) -> HttpResponse:
    if person := people.use_signin_link(secret):
        login(request, person)
        request.session[_CAME_BY_LINK] = True
    elif not request.user.is_authenticated:
        return render(request, "signin.html", {"form": AuthenticationForm(), "spent_link": True}, status=403)
    wanted = request.COOKIES.get(_WANTED, "")
    is_ours = wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, None)
    response = redirect(wanted if is_ours else "inbox")
    response.delete_cookie(_WANTED)
    return response


@login_required
@require_http_methods(["GET", "POST"])
def page(request: HttpRequest) -> HttpResponse:
    person = person_of(request)
    # A link is how someone who has forgotten their password gets back in.
    knows_old = person.has_usable_password() and not request.session.get(_CAME_BY_LINK)
    form = (PasswordChangeForm if knows_old else SetPasswordForm)(person, request.POST or None)
    form.fields["new_password1"].help_text = "At least 10 characters, and not a common one."
    form.fields["new_password2"].help_text = ""
    if form.is_valid():
        form.save()
        update_session_auth_hash(request, person)
        request.session.pop(_CAME_BY_LINK, None)
        messages.success(request, "Your password is saved.")
        return redirect("account")
    mine = []
    for actor in actors_of(request).values():
        project = project_of(actor)
        policy = PolicyForm(initial={"review": project.review}, auto_id=f"project-{project.pk}-%s")
        mine.append((project, sorted(actor.roles), POLICIES[project.review], actor.may(access.SET_POLICY) and policy))
    return render(request, "account.html", {"form": form, "projects": mine}, status=422 if form.is_bound else 200)


@login_required
@require_POST
def set_policy(request: HttpRequest, project: int) -> HttpResponse:
    actor = actors_of(request).get(project)
    if actor is None:
        raise Refusal("not_found", "There is no such project.")
    projects.edit(actor, parse(ProjectPatch, {"review": request.POST.get("review")}))
    messages.success(request, "The project's review policy is saved.")
    return redirect("account")
