"""What the life of a delegation means for sending it over A2A. The job in `sending` does the rest."""

from collections.abc import Iterator
from contextlib import contextmanager
from uuid import uuid4

from handoffs.models import Dispatch, Endpoint, Event, Job, Task
from handoffs.models.endpoints import Stage
from handoffs.reads import endpoints
from handoffs.reads.actors import Actor
from handoffs.rules.states import TaskState
from handoffs.writes.change import Change


def endpoint_for(project_id: int, to: str) -> Endpoint | None:
    return endpoints.named(project_id, to)


def begin(child: Change, endpoint: Endpoint) -> None:
    """The ids are saved before anything is sent, so that the work can be found again by them."""
    Dispatch.objects.create(task=child.task, endpoint=endpoint, context_id=str(uuid4()), message_id=str(uuid4()))
    child.schedule(Job.A2A, "", child.now)


def may_be_on_its_way(child: Task) -> bool:
    return Dispatch.objects.filter(task=child, stage=Stage.SENDING).exists()


def wind_up(child: Change) -> None:
    dispatch = under_way(child.task)
    if dispatch is None or dispatch.ended:
        return
    if dispatch.stage == Stage.WAITING:
        finish(dispatch)
        return
    dispatch.ended, dispatch.tries = True, 0
    dispatch.save()
    child.schedule(Job.A2A, "", child.now)


def heard(child: Change) -> None:
    """Work that has yet to be sent takes the news with it."""
    dispatch = under_way(child.task) if child.task.state == TaskState.ACTIVE else None
    if dispatch and dispatch.stage != Stage.WAITING:
        child.schedule(Job.A2A, "", child.now)


def under_way(child: Task) -> Dispatch | None:
    return Dispatch.objects.filter(task=child).exclude(stage=Stage.DONE).select_related("endpoint").first()


@contextmanager
def as_agent(child: Change, dispatch: Dispatch) -> Iterator[None]:
    """For the endpoint's own words, which must not pass for the server's."""
    actor, child.actor = child.actor, Actor(dispatch.endpoint.name, Event.By.AGENT, child.task.project_id)
    try:
        yield
    finally:
        child.actor = actor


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
