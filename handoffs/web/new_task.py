"""Starting a task, from a form or from a handoff note or a transcript."""

from collections.abc import Sequence

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from handoffs.formats.errors import UnreadableFile
from handoffs.formats.imports import note_in
from handoffs.models import Project
from handoffs.rules import access
from handoffs.rules.kinds import Kind
from handoffs.rules.refusals import Refusal
from handoffs.web.forms import focus_first_error
from handoffs.web.new_task_forms import ImportForm, NewTaskForm
from handoffs.web.requirements.draft import new_rows, typed_in_new_rows
from handoffs.web.requirements.row_forms import RowForm
from handoffs.web.standing import inheritance_of
from handoffs.web.visit import actors_of, caller, person_of
from handoffs.writes import imports, tasks, uploads
from handoffs.writes.ledger import Caller
from handoffs.writes.schemas.base import parse
from handoffs.writes.schemas.tasks import Import, NewTask


@login_required
@require_http_methods(["GET", "POST"])
def page(request: HttpRequest) -> HttpResponse:
    actors = {project: actor for project, actor in actors_of(request).items() if actor.may(access.CREATE)}
    if not actors:
        raise Refusal("forbidden", "Only a buyer or an admin can create a task here. An agent can create its own.")
    posted = request.method == "POST"
    importing, adding = "import" in request.POST, "step" in request.POST
    creating = posted and not importing and not adding
    task_form = NewTaskForm(request.POST if creating else None, initial=request.POST.dict() if adding else None)
    import_form = ImportForm(request.POST if importing else None, request.FILES or None, auto_id="import-%s")
    ruled = new_rows(Kind.CRITERION, typed_in_new_rows(Kind.CRITERION, request.POST), check=creating)
    projects = Project.objects.filter(pk__in=actors).prefetch_related("standing_rules").order_by("name")
    for form in (task_form, import_form):
        form.offer_projects({project.pk: project.name for project in projects})

    form = import_form if importing else task_form
    if form.is_valid() and not any(row.errors for row in ruled):
        asker = caller(request, actors[form.cleaned_data["project"]])
        try:
            if importing:
                return redirect(_import(request, asker, import_form))
            return redirect(_create(request, asker, task_form, ruled))
        except Refusal as refusal:
            form.add_refusal(refusal)
        except UnreadableFile as error:
            form.add_error("note", str(error))
    focus_first_error([form, *ruled])
    context = {
        "form": task_form,
        "import_form": import_form,
        "ruled": ruled,
        "inherited": [(project, rules) for project in projects if (rules := inheritance_of(project))],
    }
    return render(request, "tasks/new.html", context, status=422 if creating or importing else 200)


def _create(request: HttpRequest, asker: Caller, form: NewTaskForm, ruled: Sequence[RowForm]) -> str:
    data = form.cleaned_data
    with_rules = [{"text": row.wanted["text"], "rule": row.wanted.get("rule")} for row in ruled if row.wanted]
    body = {name: data[name] for name in ("goal", "constraints", "forbid")} | {
        "criteria": [*data["criteria"], *with_rules],
        "allow": data["allow"] or None,
        "review": data["review"] or None,
        "check": {"command": data["command"]} if data["command"] else None,
        "budget": None if data["steps"] is None else {"steps": data["steps"]},
    }
    created = tasks.create(asker, parse(NewTask, body))
    messages.success(request, "The task is created.")
    return f"/tasks/{created.body['id']}/"


def _import(request: HttpRequest, asker: Caller, form: ImportForm) -> str:
    upload = form.cleaned_data["note"]
    if (note := note_in(upload.file)) is None:
        return uploads.receive(asker.actor, person_of(request), upload).get_absolute_url()
    return str(imports.into_new_task(asker, parse(Import, note.as_import(upload.name))).body["url"])
