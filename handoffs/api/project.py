from django.http import HttpResponse
from ninja import Router

from handoffs.api import replies
from handoffs.api.calls import Request, respond
from handoffs.api.replies import gives
from handoffs.reads.actors import project_of
from handoffs.writes import projects
from handoffs.writes.schemas.tasks import ProjectPatch

router = Router(tags=["project"])


@router.get("/me", response=gives(replies.Me))
def who_am_i(request: Request) -> HttpResponse:
    actor = request.auth
    return respond(request, {"name": actor.name, "roles": sorted(actor.roles), "project": project_of(actor).name})


@router.get("/project", response=gives(replies.Project))
def get_project(request: Request) -> HttpResponse:
    project = project_of(request.auth)
    return respond(request, {"name": project.name, "review": project.review})


@router.patch("/project", response=gives(replies.Project))
def edit_project(request: Request, body: ProjectPatch) -> HttpResponse:
    projects.set_policy(request.auth, body)
    return get_project(request)
