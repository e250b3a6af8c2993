"""Who is looking and who is listening. Neither changes a task, so neither is in its ledger."""

from datetime import timedelta

from django.utils import timezone

from handoffs.models import Handoff, Listener, Look, Person, Run
from handoffs.reads.actors import Actor
from handoffs.writes import runs
from handoffs.writes.ledger import Caller

# Callers ask every second or so. Saving each time would cost a disk write a second for nothing.
_NOTE_EVERY = timedelta(seconds=5)


def note_listener(actor: Actor, task_key: str = "", repository: str = "") -> None:
    now = timezone.now()
    listener, _ = Listener.objects.get_or_create(
        project_id=actor.project_id, task_key=task_key, repository=repository, defaults={"seen_at": now}
    )
    if now - listener.seen_at > _NOTE_EVERY:
        Listener.objects.filter(pk=listener.pk).update(seen_at=now)


def note_look(person: Person, handoff: Handoff) -> None:
    Look.objects.get_or_create(person=person, handoff=handoff)


def renew_lease(caller: Caller, task_key: str) -> None:
    """Any call renews the lease of the run that it names, a read and a refused write too."""
    if caller.actor.reach not in (None, task_key):
        return
    if caller.actor.is_person or not caller.run.isprintable() or not task_key.isprintable():
        return
    run = Run.objects.filter(
        key=caller.run, task__key=task_key, task__project_id=caller.actor.project_id, ended_at=None
    ).first()
    if run and (run.paused or timezone.now() - run.last_call_at > min(_NOTE_EVERY, run.lease / 10)):
        runs.renew(caller, task_key)
