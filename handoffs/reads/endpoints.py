from django.db.models import Count, QuerySet

from handoffs.models import Dispatch, Endpoint
from handoffs.models.endpoints import Stage
from handoffs.rules.delegations import name_key
from handoffs.rules.refusals import Refusal

UNDER_WAY = [stage for stage in Stage if stage != Stage.DONE]


def current(project_id: int) -> QuerySet[Endpoint]:
    return Endpoint.objects.filter(project_id=project_id, current=True)


def named(project_id: int, name: str) -> Endpoint | None:
    return current(project_id).filter(key=name_key(name)).first()


def get_endpoint(project_id: int, name: str) -> Endpoint:
    if found := named(project_id, name):
        return found
    raise Refusal("not_found", "This project has no endpoint of that name.")


def open_work(project_id: int) -> dict[str, int]:
    """By the endpoint's key, so that work at its earlier addresses counts too."""
    waited_for = Dispatch.objects.filter(endpoint__project_id=project_id, stage__in=UNDER_WAY, ended=False)
    return dict(waited_for.filter(endpoint__removed=False).values_list("endpoint__key").annotate(Count("pk")))
