"""What is waiting, and whose turn it is. Each kind of row takes the same queries, however many rows it has."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from datetime import datetime
from functools import cache
from itertools import islice
from typing import TypeVar

from django.db.models import Exists, F, Model, OuterRef, Q, QuerySet, Subquery

from handoffs.models import Alarm, Handoff, Job, Record, Run, Task, Token
from handoffs.reads import members, run_ranks, stalls, turns, waits
from handoffs.reads.actions import waiting_for_people
from handoffs.reads.actors import Actor
from handoffs.reads.inbox_agents import for_agents
from handoffs.reads.inbox_items import MOST_OF_EACH, Item, Turn, handoffs_in, newest
from handoffs.reads.inbox_kinds import IDLE, Waiting, possible_in
from handoffs.reads.records import open_questions, open_requests, revision_url
from handoffs.reads.tasks import originals_in
from handoffs.rules import access
from handoffs.rules.alarms import Signal, StallPolicy
from handoffs.rules.kinds import Kind, Status
from handoffs.rules.states import HandoffStatus, TaskState

M = TypeVar("M", bound=Model)


def items(actors: Mapping[int, Actor], now: datetime) -> list[Item]:
    """Handoffs come first, since a run waits on each; then whatever has waited longest."""
    return [*for_people(actors, now), *sorted(for_agents(list(actors), now), key=lambda item: item.since)]


def for_people(actors: Mapping[int, Actor], now: datetime) -> Iterator[Item]:
    projects = list(actors)
    possible = possible_in(projects, now)
    people = cache(lambda: members.roles_by_name(projects))

    def some(kind: Waiting, rows: Callable[[], QuerySet[M]]) -> Iterable[M]:
        return rows()[:MOST_OF_EACH] if kind in possible else ()

    def turn(task: Task, right: access.Right) -> Turn:
        return Turn.YOURS if actors[task.project_id].may(right) else Turn.OTHERS

    def item(awaited: turns.Awaited) -> Item:
        actor = actors[awaited.task.project_id]
        whose = Turn.YOURS if awaited.whose.includes(actor.name, actor.roles) else Turn.OTHERS
        return Item(whose, awaited.task, awaited.why, awaited.url, awaited.since, awaited.detail)

    for handoff in _to_review(actors, possible):
        awaited = turns.of_handoff(handoff, people()[handoff.task.project_id])
        row, named = item(awaited), "" if awaited.whose.barred else awaited.whose.name
        by = f" by {named}" if named and row.turn != turn(handoff.task, access.REVIEW) else ""
        yield replace(row, why=row.why + by, handoff=handoff)
    alarmed = {alarm.task.pk: alarm for alarm in _alarms(actors, possible, now)}
    for alarm in alarmed.values():
        yield item(turns.of_alarm(alarm, people()[alarm.task.project_id]))
    for question in some(Waiting.QUESTION, lambda: _questions(projects, now)):
        yield item(turns.of_question(question))
    for action in some(Waiting.ACTION, lambda: waiting_for_people(projects, now).filter(task__copy_of=None)):
        yield item(turns.of_action(action))
    for asked in some(Waiting.REQUEST, lambda: open_requests(projects).filter(task__copy_of=None)):
        why = "A change was asked for" if asked.fields["intent"] == "change" else "A message needs a person to read it"
        whose, url = turn(asked.task, access.REVISE), revision_url(asked)
        yield Item(whose, asked.task, why, url, asked.created_at, asked.text, message=asked)
    for task in some(Waiting.RESULT, lambda: _with_result_waiting(projects)):
        why = "The result is out of date" if getattr(task, "outdated", False) else "The result is ready"
        yield Item(turn(task, access.ACCEPT), task, why, task.get_absolute_url(), task.updated_at)
    for task in some(Waiting.DECISION, lambda: _with_decision_waiting(projects)):
        why = "All the work that it delegated has ended: decide how it goes on"
        yield Item(turn(task, access.ACCEPT), task, why, f"{task.get_absolute_url()}delegations/", task.updated_at)
    for task in some(Waiting.STEP_CLOCK, lambda: _out_of_steps(projects)):
        why, ref = "A step clock has run out, so the agent may not act", getattr(task, "snapshot", "")
        yield Item(Turn.YOURS, task, why, f"{task.get_absolute_url()}snapshots/{ref}/", task.updated_at)
    for task in some(Waiting.NEXT_RUN, lambda: _between_runs(projects)):
        url = task.get_absolute_url()
        if task.exhausted:
            yield Item(
                turn(task, access.REVISE), task, "The budget is spent, so no run can start", url, task.updated_at
            )
        elif task.pk in alarmed:
            continue
        elif not (task.unseen_by or task.result_waits or task.decision_waits or getattr(task, "delegating", False)):
            otherwise = "cancel the work" if task.parent_id else "finish the task"
            why = f"The last run has ended: ask for another, or {otherwise}"
            yield Item(Turn.YOURS, task, why, url, task.updated_at, getattr(task, "last_words", None) or "")
    for run in some(Waiting.QUIET_RUN, lambda: _quiet(projects, now).exclude(task__in=list(alarmed))):
        why = f"{run} has gone quiet without asking for a handoff"
        if run.asking:
            why = f"{run} is waiting for its person at the terminal"
        yield Item(Turn.YOURS, run.task, why, run.task.get_absolute_url(), run.last_call_at)


def count_yours(actors: Mapping[int, Actor], now: datetime) -> int:
    return count_among(for_people(actors, now))


def count_among(rows: Iterable[Item]) -> int:
    """Every page asks, so it stops at `MOST_OF_EACH`."""
    return len(list(islice((item for item in rows if item.turn == Turn.YOURS), MOST_OF_EACH)))


def next_for(actors: Mapping[int, Actor], now: datetime, besides: str = "") -> Item | None:
    return next((item for item in for_people(actors, now) if item.turn == Turn.YOURS and item.url != besides), None)


def has_an_agent(projects: list[int]) -> bool:
    """A token that was never used has connected none."""
    tokens = Token.objects.filter(project_id__in=projects, role=access.Role.AGENT, revoked_at=None)
    return tokens.exclude(last_used_at=None).exists()


def _own_first(rows: QuerySet[M], named: str, actors: Mapping[int, Actor]) -> Iterator[M]:
    """Some of each, so that what waits for someone else cannot push the reader's own off the list."""
    own = Q(**{f"{named}__in": ["", *(actor.name for actor in actors.values())]})
    yield from rows.filter(own)[:MOST_OF_EACH]
    yield from rows.exclude(own)[:MOST_OF_EACH]


def _to_review(actors: Mapping[int, Actor], possible: set[Waiting]) -> Iterator[Handoff]:
    if Waiting.APPROVAL in possible:
        yield from _own_first(handoffs_in(list(actors), HandoffStatus.PENDING), "task__reviewer", actors)
    if Waiting.RENEWAL in possible:
        # A stale one whose next version is on its way stays listed, so that a stopped worker hides nothing.
        stale = newest(handoffs_in(list(actors), HandoffStatus.STALE))
        yield from stale.filter(task__jobs__subject=F("role"))[:MOST_OF_EACH]


def _alarms(actors: Mapping[int, Actor], possible: set[Waiting], now: datetime) -> list[Alarm]:
    """The most telling last."""
    ringing: list[Alarm] = []
    if Waiting.ALARM in possible:
        stored = _unreviewed(Alarm.objects.filter(closed_at=None, tells=True), list(actors))
        ringing += _own_first(stored.order_by("raised_at"), "task__owner", actors)
    if Waiting.SILENCE in possible:
        due = _unreviewed(stalls.maybe_silent(now), list(actors))
        runs = list(due.exclude(task__project__stall_policy=StallPolicy.SHOW)[:MOST_OF_EACH])
        waiting = waits.of_runs(runs)
        ringing += [
            Alarm(task=run.task, signal=found["signal"], text=found["text"], raised_at=run.look_at or now)
            for run in runs
            for found in stalls.unnoted_silence(run, waiting[run.pk], now)
        ]
    return sorted(ringing, key=lambda alarm: -list(Signal).index(Signal(alarm.signal)))


def _unreviewed(rows: QuerySet[M], projects: list[int]) -> QuerySet[M]:
    """Where a handoff needs a review, its reviewer is shown the stall instead."""
    active = rows.filter(task__project_id__in=projects, task__state=TaskState.ACTIVE, task__copy_of=None)
    return active.filter(~_has_pending(OuterRef("task"))).select_related("task__project")


def _quiet(projects: list[int], now: datetime) -> QuerySet[Run]:
    quiet = run_ranks.unended_in(projects).filter(~_has_pending(OuterRef("task")), lease_ends__lt=now)
    return quiet.select_related("task__project").defer("scan").order_by("started_at")


def _has_pending(task: OuterRef) -> Exists:
    return Exists(Handoff.objects.filter(task=task, status=HandoffStatus.PENDING))


def _between_runs(projects: list[int]) -> QuerySet[Task]:
    """Idle tasks that have no job in hand either."""
    runs = Run.objects.filter(task=OuterRef("pk"))
    return (
        originals_in(projects)
        .filter(*IDLE)
        .exclude(Exists(Job.objects.filter(task=OuterRef("pk")).exclude(kind__in=Job.GATHERED)))
        .annotate(delegating=Exists(Task.objects.filter(parent=OuterRef("pk"), state=TaskState.ACTIVE)))
        .annotate(last_words=Subquery(runs.order_by("-number").values("end_reason")[:1]))
        .order_by("updated_at")
    )


def _out_of_steps(projects: list[int]) -> QuerySet[Task]:
    run_out = Record.objects.filter(task=OuterRef("pk"), live=True, kind=Kind.SNAPSHOT, status=Status.EXPIRED)
    held = originals_in(projects).filter(clock_out=True, state=TaskState.ACTIVE)
    return held.annotate(snapshot=Subquery(run_out.order_by("pk").values("ref")[:1])).order_by("updated_at")


def _with_result_waiting(projects: list[int]) -> QuerySet[Task]:
    results = Record.objects.filter(task=OuterRef("pk"), kind=Kind.RESULT, live=True)
    waiting = originals_in(projects).filter(Exists(results), result_waits=True).exclude(state=TaskState.STOPPED)
    return waiting.annotate(outdated=Exists(results.filter(status=Status.STALE))).order_by("updated_at")


def _with_decision_waiting(projects: list[int]) -> QuerySet[Task]:
    return originals_in(projects).filter(decision_waits=True, state=TaskState.ACTIVE).order_by("updated_at")


def _questions(projects: list[int], now: datetime) -> QuerySet[Record]:
    return open_questions(projects, now).filter(task__state=TaskState.ACTIVE, task__copy_of=None)
