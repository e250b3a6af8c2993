"""The job that compares what waits with who knows of it, and gives each recipient one delivery for all that is new."""

from collections.abc import Collection
from datetime import datetime, timedelta

from django.db.models import Max, Min, Q, QuerySet
from django.utils import timezone

from handoffs.models import Job, Person, Project, Telling
from handoffs.reads import awaited, notifications
from handoffs.reads.awaited import Key, Wait
from handoffs.reads.notifications import Recipient
from handoffs.reads.records import portions
from handoffs.rules.notifications import LONGEST_BURST
from handoffs.writes import deliveries
from handoffs.writes.locks import together


def run(project_id: int) -> None:
    """Takes the project's other jobs of these kinds with it, which is what makes a burst one message."""
    with together():
        project, now = Project.objects.select_for_update(no_key=True).get(pk=project_id), timezone.now()
        jobs = Job.objects.filter(Q(kind=Job.TELL) | Q(kind=Job.REMIND, run_at__lte=now), task__project=project)
        if (end := _end_of_burst(jobs)) and end > now:
            for some in portions(_lock(jobs.filter(run_at__lte=now))):
                Job.objects.filter(pk__in=some).update(run_at=end)
            return
        taken = _lock(jobs)
        for some in portions(taken):
            Job.objects.filter(pk__in=some).delete()
        _tell(project, set(taken.values()), now)
        plan_reminders(project, set(taken.values()))


def _end_of_burst(jobs: QuerySet[Job]) -> datetime | None:
    burst = jobs.filter(kind=Job.TELL).aggregate(began=Min("created_at"), quiet=Max("run_at"))
    return min(burst["quiet"], burst["began"] + LONGEST_BURST) if burst["began"] else None


def _lock(jobs: QuerySet[Job]) -> dict[int, int]:
    """The task of each. One that a write is renewing is left for next time, since waiting for it could deadlock."""
    return dict(jobs.select_for_update(of=["self"], skip_locked=True).values_list("pk", "task_id"))


def _tell(project: Project, task_ids: Collection[int], now: datetime) -> None:
    waits = awaited.in_tasks(project.pk, task_ids, now)
    earlier: dict[Key, Telling] = {}
    for some in portions(task_ids):
        earlier |= {(telling.task_id, telling.key): telling for telling in Telling.objects.filter(task__in=some)}
        Telling.objects.filter(task__in=some).delete()
    tellings = {key: earlier.get(key) or Telling(task_id=key[0], key=key[1], told_at=now) for key in waits}
    overdue = {key for key, telling in tellings.items() if _reminder_is_due(project, telling, now)}
    knew = {key: set(telling.known_to) for key, telling in earlier.items()}
    for telling in tellings.values():
        telling.known_to = []
    for recipient in notifications.recipients(project.pk):
        name, news = f"{type(recipient).__name__.lower()} {recipient.pk}", []
        for key, wait in waits.items():
            if not notifications.hears(recipient, wait):
                continue
            knows = name in knew.get(key, ())
            tellings[key].known_to.append(name)
            if key in overdue or not (knows or _caused(recipient, wait)):
                news.append((wait, knows))
        if news:
            deliveries.of_waits(project, recipient, news)
    for key in overdue:
        tellings[key].reminded = True
    Telling.objects.bulk_create(tellings.values())


def _caused(recipient: Recipient, wait: Wait) -> bool:
    return isinstance(recipient, Person) and recipient.username == wait.caused_by


def _reminder_is_due(project: Project, telling: Telling, now: datetime) -> bool:
    minutes = project.remind_minutes
    return bool(minutes) and not telling.reminded and telling.told_at + timedelta(minutes=minutes) <= now


def plan_reminders(project: Project, task_ids: Collection[int]) -> None:
    """Under the project's lock. Each task gets one job, for the first of its reminders."""
    now, after = timezone.now(), timedelta(minutes=project.remind_minutes)
    for some in portions(task_ids):
        Job.objects.filter(task__in=some, kind=Job.REMIND).delete()
        if after:
            firsts = Telling.objects.filter(task__in=some, reminded=False).values_list("task").annotate(Min("told_at"))
            Job.objects.bulk_create(
                Job(task_id=task_id, kind=Job.REMIND, run_at=told_at + after, created_at=now)
                for task_id, told_at in firsts
            )
