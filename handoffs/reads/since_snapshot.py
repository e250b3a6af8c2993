"""What came after a snapshot: a later memory to set beside it, and what a recovery does to each later record."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import QuerySet
from django.db.models.functions import Left, Length

from handoffs.models import LaterMemory, Record, Task
from handoffs.reads import records, snapshots
from handoffs.rules.kinds import Kind


@dataclass(frozen=True)
class Later:
    text: str
    author: str
    at: datetime
    ref: str = ""  # if it is itself a snapshot


@dataclass(frozen=True)
class Fates:
    """Primary keys, oldest first. A record that has simply been closed or replaced is in none."""

    at_stake: list[int]
    set_aside: list[int]
    staying: list[int]


def snapshots_of(task: Task) -> QuerySet[Record]:
    return records.live_of(task, Kind.SNAPSHOT).order_by("-pk")


def starts_of(task: Task, refs: list[str], most: int) -> dict[str, tuple[str, int]]:
    """The first characters of each snapshot, and its whole length."""
    found = task.records.filter(ref__in=refs).values_list("ref", Left("output", most), Length("output"))
    return {ref: (start, length) for ref, start, length in found}


def later_than(snapshot: Record) -> Later | None:
    if memory := LaterMemory.objects.filter(snapshot=snapshot).first():
        return Later(memory.text, memory.author, memory.at)
    newest = snapshots_of(snapshot.task).filter(pk__gt=snapshot.pk).defer(None).first()
    return Later(newest.output, newest.author, newest.created_at, newest.ref) if newest else None


def fates_after(snapshot: Record, now: datetime) -> Fates:
    since = snapshots.written_since(snapshot)
    at_stake = {record.pk for record in snapshots.reasoning_since(snapshot, now)}
    staying = [pk for pk in since.filter(live=True).values_list("pk", flat=True) if pk not in at_stake]
    set_aside = since.filter(live=False, fields__has_key="set_aside_by").values_list("pk", flat=True)
    return Fates(sorted(at_stake), list(set_aside), staying)


def last_recovery(snapshot: Record) -> Record | None:
    return records.live_of(snapshot.task, Kind.RECOVERY).filter(fields__snapshot=snapshot.ref).last()
