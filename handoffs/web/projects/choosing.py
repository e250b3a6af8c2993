"""A person's projects, and the making of a new one."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from handoffs.models import Project
from handoffs.rules import access
from handoffs.rules.refusals import Invalid, Refusal
from handoffs.web import forms
from handoffs.web.visit import actors_of
from handoffs.writes import projects


class NameForm(forms.Form):
    name = forms.Line(label="Name", help_text="It has its own tasks, members, tokens and rules. You will be its admin.")


@login_required
@require_safe
def settings(request: HttpRequest) -> HttpResponse:
    mine = list(actors_of(request))
    return redirect("members", mine[0]) if len(mine) == 1 else redirect("projects")


@login_required
@require_http_methods(["GET", "POST"])
def page(request: HttpRequest) -> HttpResponse:
    actors = actors_of(request)
    admin = next((actor for actor in actors.values() if actor.may(access.CREATE_PROJECT)), None)
    form = NameForm(request.POST if request.method == "POST" else None)
    if form.is_bound and admin is None:
        raise Refusal("forbidden", access.CREATE_PROJECT.denial())
    if admin and form.is_valid():
        try:
            created = projects.create(admin, form.cleaned_data["name"])
        except Invalid as refusal:
            form.add_refusal(refusal)
        else:
            messages.success(request, f"The project {created} is created. Now invite its people.")
            return redirect("members", created.pk)
    forms.focus_first_error([form])
    mine = Project.objects.filter(pk__in=actors).order_by("name")
    context = {"projects": [(one, access.in_words(actors[one.pk].roles)) for one in mine], "form": admin and form}
    return render(request, "projects/list.html", context, status=422 if form.is_bound else 200)
