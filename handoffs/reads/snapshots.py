"""Snapshots, and what has been written since one."""

from datetime import datetime

from django.db.models import Q, QuerySet

from handoffs.models import Record, Task
from handoffs.reads import records
from handoffs.reads.tasks import declared_role
from handoffs.rules.kinds import Kind
from handoffs.rules.snapshots import REASONING, is_reasoning


def get_snapshot(task: Task, ref: str) -> Record:
    return records.get_of_kind(task, ref, Kind.SNAPSHOT)


def written_since(snapshot: Record) -> QuerySet[Record]:
    return snapshot.task.records.filter(pk__gt=snapshot.pk).defer("output").order_by("pk")


def role_of(snapshot: Record) -> str:
    role = snapshot.fields.get("role")
    return declared_role(snapshot.task, role if role in snapshot.task.role_names else None)


def reasoning_since(snapshot: Record, now: datetime) -> list[Record]:
    """What a recovery would set aside."""
    own = written_since(snapshot).filter(Q(run=None) | Q(run__role=role_of(snapshot)), live=True, kind__in=REASONING)
    free = (record for record in own if not record.protected and "inherited" not in record.fields)
    return [record for record in free if is_reasoning(records.fact_of(record, {}, now))]
