"""Removes the old steps of ended runs, where a project asks for that. The ledger says which, and stays whole."""

import logging
import time
from collections import deque
from collections.abc import Iterator
from typing import Any

from django.utils import timezone

from handoffs.models import Event, Project, Run, Step, search
from handoffs.reads import event_list, retention
from handoffs.reads.actors import Actor
from handoffs.reads.in_flight import call_digest
from handoffs.reads.ledger import steps_digest
from handoffs.reads.searched import rows_of
from handoffs.rules import access
from handoffs.rules.phrases import counted
from handoffs.rules.refusals import Invalid, Refusal
from handoffs.rules.search.terms import terms_of
from handoffs.rules.verifying.vouched import STEPS_EXPIRED
from handoffs.writes import administration
from handoffs.writes.change import Change, Reply
from handoffs.writes.ledger import JOBS, write
from handoffs.writes.schemas.retention import Retention

logger = logging.getLogger(__name__)
# Keeps each transaction short, since on SQLite every write waits for it.
STEPS_AT_ONCE = 200
_SECONDS_BETWEEN_LOOKS = 60
# The runs that this process last found due, each a task's key and a run's. Nothing is lost with them.
_due: deque[tuple[str, str]] = deque()
_next_look = 0.0


def set_period(actor: Actor, given: Retention) -> None:
    actor.require(access.SET_RETENTION)
    if "keep_steps_days" not in given.model_fields_set:
        raise Invalid({"keep_steps_days": "Give a number of days, or null to keep steps for good."})
    with administration.administering(actor, access.SET_RETENTION) as project:
        if not given.preview and project.keep_steps_days != given.keep_steps_days:
            project.keep_steps_days = days = given.keep_steps_days
            project.save(update_fields=["keep_steps_days"])
            period = "good" if days is None else counted(days, "day")
            administration.note(project.pk, actor.name, f"Set steps to be kept for {period}.")


def catch_up(seconds: float) -> None:
    """For each sweep. With nothing to remove, it asks the database once a minute."""
    global _next_look
    if not _due and time.monotonic() >= _next_look:
        _next_look = time.monotonic() + _SECONDS_BETWEEN_LOOKS
        _due.extend(_find_due())
    deadline = time.monotonic() + seconds
    while _due and time.monotonic() < deadline:
        task, run = _due.popleft()
        try:
            if expire_batch(JOBS, task, run).body["more"]:
                _due.appendleft((task, run))
        except Refusal as refusal:
            logger.warning("%s", refusal.detail)
        except Exception:
            logger.exception("Could not remove the old steps of run %s", run)


def _find_due() -> Iterator[tuple[str, str]]:
    for project_id, days in Project.objects.exclude(keep_steps_days=None).values_list("pk", "keep_steps_days"):
        runs = retention.due_runs(project_id, retention.oldest_kept(days or 0, timezone.now()))
        yield from runs.order_by("pk").values_list("task__key", "key")


@write(access.WRITE)
def expire_batch(change: Change, run_key: str) -> Reply:
    task = change.task
    if (days := task.project.keep_steps_days) is None:
        return Reply(200, {"more": False})
    before = retention.oldest_kept(days, change.now)
    run = retention.due_runs(task.project_id, before).filter(key=run_key).defer("scan").first()
    batches = [event for event in _next_batches(run) if event.at < before] if run else []
    if run is None or not batches:
        return Reply(200, {"more": False})
    first, last = run.expired_steps + 1, batches[-1].data["last"]
    leaving = run.steps.filter(number__range=(first, last))
    steps = list(leaving.order_by("number"))
    _require_untouched(run, steps, batches)

    texts = rows_of([(True, step.pk) for step in steps])
    search.remove_steps({step.pk: terms_of(text) for step, (_, text) in zip(steps, texts, strict=True)})
    # The triggers let a step go only once its run counts it as expired.
    run.expired_steps = last
    run.save(update_fields=["expired_steps"])
    leaving.delete()
    run.expiries.create(seq=batches[-1].seq, keys=[call_digest(step.key) for step in steps if step.key])
    # Housekeeping must not bring an old task to the top of the lists.
    updated_at = task.updated_at
    span = {"run": run.key, "run_number": run.number, "first": first, "last": last}
    change.log(STEPS_EXPIRED, **span, days=days, charged=_charged(steps))
    task.updated_at = updated_at
    return Reply(200, {"more": last < run.step_count})


def _next_batches(run: Run) -> Iterator[Event]:
    """One digest covers the steps of one event, so those go together."""
    own = event_list.in_run(run.key)
    about_it = event_list.without_steps(run.task).filter(own)
    since = run.expiries.order_by("seq").last() or about_it.order_by("seq").first()
    after = since.seq if since else 0
    for event in run.task.events.filter(own, type="steps_added", seq__gt=after).order_by("seq")[:STEPS_AT_ONCE]:
        yield event
        if event.data["last"] - run.expired_steps >= STEPS_AT_ONCE:
            return


def _require_untouched(run: Run, steps: list[Step], batches: list[Event]) -> None:
    """Removing steps that were tampered with would make the task look sound again."""
    for batch in (event.data for event in batches):
        start, end = batch["first"] - 1 - run.expired_steps, batch["last"] - run.expired_steps
        if steps_digest(steps[start:end]) != batch["digest"]:
            detail = f"The old steps of run {run.key} differ from the ledger, so they stay. Run `handoffs verify`."
            raise Refusal("wrong_state", detail)


def _charged(steps: list[Step]) -> dict[str, Any]:
    """So that what the task has spent can still be checked."""
    own = [step for step in steps if not step.imported]
    return {"steps": len(own), "tokens": sum(step.tokens for step in own), "cost": sum(step.cost for step in own)}
