"""Stores what the clock has already decided."""

from django.db.models import Min

from handoffs.rules.kinds import Kind
from handoffs.writes import endings, freezing, rows
from handoffs.writes.change import Change


def settle(change: Change) -> None:
    # A child's deadline is a record of its parent's.
    for above in change.above() if change.task.is_overdue(change.now) else ():
        _settle_own(above)
    _settle_own(change)


def _settle_own(change: Change) -> None:
    task = change.task
    if task.next_due_at is None or task.next_due_at > change.now:
        return
    for record in task.records.filter(due_at__lte=change.now).defer("output").order_by("pk"):
        if record.kind == Kind.DELEGATION:
            endings.expire(change.child_of(record), record)
        else:
            rows.amend(change, record, "overdue", status=record.status_at(change.now))
    task.next_due_at = task.records.filter(due_at__isnull=False).aggregate(first=Min("due_at"))["first"]
    if task.has_delegated:
        # `ledger.expire_children` may have left the rest to this write.
        change.unchecked = True
        change.touched.add(Kind.DELEGATION)
        change.news |= set(task.unseen_by)
    freezing.check_open_handoffs(change)
