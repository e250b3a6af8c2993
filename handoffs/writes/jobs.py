"""The timely work. Each job is safe to run twice, late or not at all: the database says what is due."""

import logging
from datetime import timedelta

from django.db.models import F
from django.utils import timezone

from handoffs.models import Job, Task
from handoffs.reads import handoffs
from handoffs.reads.handover import present_under_lock
from handoffs.rules import access
from handoffs.rules.states import HandoffStatus, TaskState
from handoffs.writes import freezing
from handoffs.writes.change import Change, Reply
from handoffs.writes.ledger import JOBS, write

logger = logging.getLogger(__name__)
_LONGEST_BACK_OFF = 300


def sweep() -> None:
    """Does whatever is due, so that nothing depends on the broker having kept a message."""
    now = timezone.now()
    for key in list(Task.objects.filter(next_due_at__lte=now).order_by("next_due_at").values_list("key", flat=True)):
        try:
            _expire(JOBS, key)
        except Exception:
            logger.exception("Could not expire the overdue records of task %s", key)
    for job_id in list(Job.objects.filter(run_at__lte=now).order_by("run_at").values_list("pk", flat=True)):
        run_job(job_id)


def run_job(job_id: int) -> None:
    job = Job.objects.filter(pk=job_id, run_at__lte=timezone.now()).select_related("task").first()
    if job is None:
        return
    try:
        _prepare_handoff(JOBS, job.task.key, job.pk, job.subject)
    except Exception as error:
        logger.exception("The job %s of task %s failed", job, job.task.key)
        later = timezone.now() + timedelta(seconds=min(2 ** min(job.attempts, 10), _LONGEST_BACK_OFF))
        Job.objects.filter(pk=job.pk).update(attempts=F("attempts") + 1, last_error=repr(error), run_at=later)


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
    if last and last.status == HandoffStatus.STALE:
        freezing.apply_policy(change, freezing.freeze(change, role))
    elif last and last.status == HandoffStatus.STARTED and last.run.ended_at:
        run = last.run
        current = present_under_lock(task, role, change.now)
        # A run that changed nothing leaves nothing to review, unless it was meant to repair something.
        if last.repair or role in task.unseen_by or current.handover.digest != last.digest:
            occasion = freezing.Occasion(run.end_reason, workspace=run.workspace)
            freezing.apply_policy(change, freezing.freeze(change, role, occasion))
    return Reply(200, {})
