"""What is waiting, and whose turn it is. The number of queries does not depend on the number of rows."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from django.db.models import Exists, F, OuterRef, QuerySet

from handoffs.models import Handoff, Record, Run, Task, Token
from handoffs.reads.actors import Actor
from handoffs.reads.handoffs import BULKY
from handoffs.reads.records import open_questions
from handoffs.reads.tasks import tasks_in
from handoffs.rules import access
from handoffs.rules.states import HandoffStatus, RunState, TaskState

MOST_OF_EACH = 100


class Turn(StrEnum):
    YOURS = "Your turn"
    OTHERS = "Someone else's turn"
    AGENTS = "An agent's turn"


@dataclass(frozen=True)
class Item:
    turn: Turn
    task: Task
    why: str
    url: str
    since: datetime
    detail: str = ""
    handoff: Handoff | None = None


def items(actors: Mapping[int, Actor], now: datetime) -> list[Item]:
    """Handoffs come first, since a run waits on each; then whatever has waited longest."""
    return [*for_people(actors, now), *sorted(_for_agents(list(actors), now), key=lambda item: item.since)]


def for_people(actors: Mapping[int, Actor], now: datetime) -> Iterator[Item]:
    def turn(task: Task, right: access.Right) -> Turn:
        return Turn.YOURS if actors[task.project_id].may(right) else Turn.OTHERS

    projects = list(actors)
    # A stale one whose next version is on its way stays listed, so that a stopped worker hides nothing.
    renewing = _newest(_handoffs(projects, HandoffStatus.STALE)).filter(task__jobs__subject=F("role"))
    for handoff in [*_handoffs(projects, HandoffStatus.PENDING)[:MOST_OF_EACH], *renewing[:MOST_OF_EACH]]:
        yield _about(handoff, turn(handoff.task, access.REVIEW), "needs a review", handoff.reason)
    for question in _questions(projects, now)[:MOST_OF_EACH]:
        whose, url = turn(question.task, access.ANSWER), f"{question.get_absolute_url()}answer/"
        yield Item(whose, question.task, "A question needs the buyer's answer", url, question.created_at, question.text)


def count_yours(actors: Mapping[int, Actor], now: datetime) -> int:
    reviewing = [project for project, actor in actors.items() if actor.may(access.REVIEW)]
    buying = [project for project, actor in actors.items() if actor.may(access.ANSWER)]
    return _handoffs(reviewing, HandoffStatus.PENDING).count() + _questions(buying, now).count()


def has_an_agent(projects: list[int]) -> bool:
    return Token.objects.filter(project_id__in=projects, role=access.Role.AGENT, revoked_at=None).exists()


def _for_agents(projects: list[int], now: datetime) -> Iterator[Item]:
    for handoff in _handoffs(projects, HandoffStatus.APPROVED)[:MOST_OF_EACH]:
        yield _about(handoff, Turn.AGENTS, "is approved, and no run has started yet")
    for handoff in _newest(_handoffs(projects, HandoffStatus.SENT_BACK))[:MOST_OF_EACH]:
        yield _about(handoff, Turn.AGENTS, "was sent back for a repair run", handoff.comment)
    unended = Run.objects.filter(task__project_id__in=projects, ended_at=None).select_related("task__project")
    for run in unended.order_by("started_at")[:MOST_OF_EACH]:
        live = run.state_at(now) == RunState.LIVE
        why, since = (f"{run} is at work", run.started_at) if live else (f"{run} has gone quiet", run.last_call_at)
        yield Item(Turn.AGENTS, run.task, why, run.task.get_absolute_url(), since)
    unstarted = tasks_in(projects).filter(state=TaskState.ACTIVE).exclude(counters__has_key="handoff")
    for task in unstarted.order_by("created_at")[:MOST_OF_EACH]:
        yield Item(Turn.AGENTS, task, "Waiting for its first run", task.get_absolute_url(), task.created_at)


def _handoffs(projects: list[int], status: HandoffStatus) -> QuerySet[Handoff]:
    found = Handoff.objects.filter(status=status, task__project_id__in=projects, task__state=TaskState.ACTIVE)
    return found.select_related("task__project").defer(*BULKY, "text").order_by("waiting_since")


def _newest(handoffs: QuerySet[Handoff]) -> QuerySet[Handoff]:
    later = Handoff.objects.filter(task=OuterRef("task"), role=OuterRef("role"), number__gt=OuterRef("number"))
    return handoffs.filter(~Exists(later))


def _questions(projects: list[int], now: datetime) -> QuerySet[Record]:
    return open_questions(projects, now).filter(task__state=TaskState.ACTIVE)


def _about(handoff: Handoff, turn: Turn, state: str, detail: str = "") -> Item:
    role = "" if handoff.role == "main" else f" ({handoff.role})"
    since = handoff.approved_at if handoff.status == HandoffStatus.APPROVED else None
    why, url = f"{handoff}{role} {state}", handoff.get_absolute_url()
    return Item(turn, handoff.task, why, url, since or handoff.waiting_since, detail, handoff)
