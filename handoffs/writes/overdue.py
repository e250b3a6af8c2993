"""Stores what the clock has already decided."""

from django.db.models import Min

from handoffs.writes import freezing, rows
from handoffs.writes.change import Change


def settle(change: Change) -> None:
    task = change.task
    if task.next_due_at is None or task.next_due_at > change.now:
        return
    for record in task.records.filter(due_at__lte=change.now).order_by("pk"):
        rows.amend(change, record, "overdue", status=record.status_at(change.now))
    task.next_due_at = task.records.filter(due_at__isnull=False).aggregate(first=Min("due_at"))["first"]
    freezing.check_open_handoffs(change)
