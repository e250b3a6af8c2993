"""The timely work. Each job is safe to run twice, late or not at all: the database says what is due."""

import logging
from datetime import datetime

from django.utils import timezone

from handoffs.models import Handoff, Job, Run, Task
from handoffs.reads import handoffs, in_flight, runs
from handoffs.reads.handover import present_under_lock
from handoffs.rules import access
from handoffs.rules.states import HandoffStatus, TaskState
from handoffs.writes import (
    deliveries,
    delivering,
    failed_jobs,
    forcing,
    freezing,
    gathering,
    scrubbing,
    sending,
    silence,
    trial_claims,
)
from handoffs.writes.change import Change, Reply
from handoffs.writes.ledger import JOBS, expire_children, write

logger = logging.getLogger(__name__)
_AT_ONCE = 100


def sweep() -> None:
    """Does whatever is due, so that nothing depends on the broker having kept a message."""
    _expire_children()
    now = timezone.now()
    for key in list(Task.objects.filter(next_due_at__lte=now).order_by("next_due_at").values_list("key", flat=True)):
        _expire_children()
        try:
            _expire(JOBS, key)
        except Exception:
            logger.exception("Could not expire the overdue records of task %s", key)
    _look_at_runs()
    for job_id in _due_jobs(now):
        run_job(job_id)
    trial_claims.close_abandoned()
    try:
        deliveries.forget_old()
    except Exception:
        logger.exception("Could not remove the old deliveries")


def _due_jobs(now: datetime) -> list[int]:
    """Of a project's gathered jobs only one, which takes the others with it."""
    due = list(Job.objects.filter(run_at__lte=now).order_by("run_at").values_list("pk", "kind", "task__project"))
    gathering_for = {project: job_id for job_id, kind, project in due if kind in Job.GATHERED}
    return [*(job_id for job_id, kind, _ in due if kind not in Job.GATHERED), *gathering_for.values()]


def _look_at_runs() -> None:
    now = timezone.now()
    for key in set(Run.objects.filter(look_at__lte=now).values_list("task__key", flat=True)):
        _expire_children()
        try:
            silence.look(JOBS, key)
        except Exception:
            logger.exception("Could not look at the runs of task %s", key)
    for run in Run.objects.filter(handoff_due_at__isnull=False).select_related("task").defer("scan"):
        try:
            if in_flight.moment_has_come(run, now):
                forcing.carry_out(JOBS, run.task.key, run.key)
        except Exception:
            logger.exception("Could not make the handoff that waits in task %s", run.task.key)


def _expire_children() -> None:
    """Before each piece of other work, so that no backlog makes a deadline late."""
    while True:
        overdue = Task.objects.filter(state=TaskState.ACTIVE, deadline__lte=timezone.now()).order_by("deadline")
        keys = list(overdue.values_list("key", flat=True)[:_AT_ONCE])
        try:
            if keys:
                expire_children(keys)
        except Exception:
            logger.exception("Could not expire %d delegations together. The sweep takes them one by one.", len(keys))
            return
        if len(keys) < _AT_ONCE:
            return


def run_job(job_id: int) -> None:
    _expire_children()
    job = Job.objects.filter(pk=job_id, run_at__lte=timezone.now()).select_related("task").first()
    if job is None:
        return
    try:
        if job.task is None:
            delivering.run(job)
        elif job.kind in Job.GATHERED:
            gathering.run(job.task.project_id)
        elif job.kind in sending.KINDS:
            sending.run(job)
        elif job.kind == Job.SCRUB:
            scrubbing.finish(job.task)
        else:
            _prepare_handoff(JOBS, job.task.key, job.pk, job.subject)
    except Exception as error:
        failed_jobs.put_off(job, error)


@write(access.WRITE)
def _expire(change: Change) -> Reply:
    """The ledger settles what is overdue before any rule, which leaves this one nothing to do."""
    return Reply(200, {})


@write(access.WRITE)
def _prepare_handoff(change: Change, job_id: int, role: str) -> Reply:
    claimed, _ = Job.objects.filter(pk=job_id, run_at__lte=change.now).delete()
    task = change.task
    if not claimed or task.state != TaskState.ACTIVE or role not in task.role_names:
        return Reply(200, {})
    last = handoffs.latest(task, role)
    if _calls_for_another(change, role, last):
        freezing.apply_policy(change, freezing.freeze(change, role))
    return Reply(200, {})


def _calls_for_another(change: Change, role: str, last: Handoff | None) -> bool:
    task = change.task
    if last is None:
        return bool(task.counters.get("handoff")) and role in task.unseen_by
    if last.status == HandoffStatus.SENT_BACK:
        # With no text to read there can be no repair run, so it goes back to a person.
        return not present_under_lock(task, role, change.now).handover.fits
    if last.status != HandoffStatus.STARTED:
        # An idle run that has come back would outdate each new version at once.
        came_back = not last.requested_by and runs.at_work(task, role, change.now)
        return last.status == HandoffStatus.STALE and not came_back
    if last.run.ended_at is None and not last.run.paused:
        return role in task.unseen_by and not runs.at_work(task, role, change.now)
    # A run that changed nothing leaves nothing to review, unless it was meant to repair something.
    changed = present_under_lock(task, role, change.now).handover.digest != last.digest
    return changed or last.repair or role in task.unseen_by
