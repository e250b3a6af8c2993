"""What the life of a delegation means for sending it over A2A. The job in `sending` does the rest."""

from uuid import uuid4

from handoffs.models import Dispatch, Endpoint, Job
from handoffs.models.endpoints import Stage
from handoffs.reads import endpoints
from handoffs.writes.change import Change


def endpoint_for(project_id: int, to: str) -> Endpoint | None:
    return endpoints.named(project_id, to)


def begin(child: Change, endpoint: Endpoint) -> None:
    """The ids are saved before anything is sent, so that the work can be found again by them."""
    Dispatch.objects.create(task=child.task, endpoint=endpoint, context_id=str(uuid4()), message_id=str(uuid4()))
    child.schedule(Job.A2A, "", child.now)


def wind_up(child: Change) -> None:
    dispatch = under_way(child)
    if dispatch is None or dispatch.ended:
        return
    if dispatch.stage == Stage.WAITING:
        finish(dispatch)
        return
    dispatch.ended, dispatch.tries = True, 0
    dispatch.save()
    child.schedule(Job.A2A, "", child.now)


def heard(child: Change) -> None:
    dispatch = under_way(child)
    if dispatch and dispatch.stage != Stage.WAITING and not dispatch.ended:
        child.schedule(Job.A2A, "", child.now)


def under_way(child: Change) -> Dispatch | None:
    return Dispatch.objects.filter(task=child.task).exclude(stage=Stage.DONE).select_related("endpoint").first()


def finish(dispatch: Dispatch) -> None:
    """No call will be made for it again."""
    dispatch.stage = Stage.DONE
    dispatch.save()
    Job.objects.filter(task_id=dispatch.task_id, kind=Job.A2A).delete()
    if not dispatch.endpoint.current:
        forget_token(dispatch.endpoint)


def forget_token(endpoint: Endpoint) -> None:
    """Of an address that gets no new work, once no open work needs it."""
    if not endpoint.dispatches.filter(stage__in=endpoints.UNDER_WAY).exists():
        Endpoint.objects.filter(pk=endpoint.pk).update(token="")
