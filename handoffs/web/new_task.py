"""Starting a task, from a form or from a handoff note."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from handoffs.formats.errors import UnreadableFile
from handoffs.formats.notes import MAX_NOTE_BYTES, read_note
from handoffs.reads.actors import project_of
from handoffs.rules import access
from handoffs.rules.refusals import Refusal
from handoffs.web.forms import ImportForm, NewTaskForm
from handoffs.web.visit import actors_of, caller
from handoffs.writes import imports, tasks
from handoffs.writes.ledger import Caller
from handoffs.writes.schemas.base import parse
from handoffs.writes.schemas.tasks import Import, NewTask


@login_required
@require_http_methods(["GET", "POST"])
def page(request: HttpRequest) -> HttpResponse:
    actors = {project: actor for project, actor in actors_of(request).items() if actor.may(access.CREATE)}
    if not actors:
        raise Refusal("forbidden", "Only a buyer or an admin can create a task here. An agent can use `handoffs new`.")
    posted = request.method == "POST"
    importing = posted and "import" in request.POST
    task_form = NewTaskForm(request.POST if posted and not importing else None)
    import_form = ImportForm(request.POST if importing else None, request.FILES or None, auto_id="import-%s")
    projects = {project: project_of(actor).name for project, actor in actors.items()}
    task_form.offer_projects(projects)
    import_form.offer_projects(projects)

    form = import_form if importing else task_form
    if form.is_valid():
        asker = caller(request, actors[form.cleaned_data["project"]])
        try:
            return redirect(_import(asker, import_form) if importing else _create(request, asker, task_form))
        except Refusal as refusal:
            form.add_refusal(refusal)
        except UnreadableFile as error:
            form.add_error("note", str(error))
    context = {"form": task_form, "import_form": import_form}
    return render(request, "tasks/new.html", context, status=422 if posted else 200)


def _create(request: HttpRequest, asker: Caller, form: NewTaskForm) -> str:
    data = form.cleaned_data
    body = {name: data[name] for name in ("goal", "criteria", "constraints", "allow", "forbid")} | {
        "review": data["review"] or None,
        "check": {"command": data["command"]} if data["command"] else None,
        "budget": {"steps": data["steps"]},
    }
    created = tasks.create(asker, parse(NewTask, body))
    messages.success(request, "The task is created.")
    return f"/tasks/{created.body['id']}/"


def _import(asker: Caller, form: ImportForm) -> str:
    upload = form.cleaned_data["note"]
    note = read_note(upload.read(MAX_NOTE_BYTES + 1))
    return str(imports.into_new_task(asker, parse(Import, note.as_import(upload.name))).body["url"])
