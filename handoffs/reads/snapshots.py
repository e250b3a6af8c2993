"""Snapshots, and what has been written since one."""

from django.db.models import QuerySet

from handoffs.models import Record, Task
from handoffs.reads import records
from handoffs.rules.kinds import Kind


def get_snapshot(task: Task, ref: str) -> Record:
    return records.get_of_kind(task, ref, Kind.SNAPSHOT)


def written_since(snapshot: Record) -> QuerySet[Record]:
    return snapshot.task.records.filter(pk__gt=snapshot.pk).defer("output").order_by("pk")
