"""The delegations of a whole tree as its page lists them, and the answers that a page shows."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime

from django.db.models import Q

from handoffs.models import Record, Task
from handoffs.reads import records, trees
from handoffs.rules.kinds import Kind


def in_order(task: Task) -> list[int]:
    """From the root, each task before those that it delegated to."""
    below: dict[int | None, list[int]] = defaultdict(list)
    for pk, parent in trees.whole_tree(task).order_by("-pk").values_list("pk", "parent_id"):
        below[parent].append(pk)
    order, waiting = [], below[None]
    while waiting:
        order.append(waiting.pop())
        waiting += below[order[-1]]
    return order


def tasks_of(pks: Sequence[int]) -> list[Task]:
    found = Task.objects.select_related("parent").in_bulk(pks)
    return [found[pk] for pk in pks]


def tally(task: Task, now: datetime) -> Counter[str]:
    """The statuses of its own delegations that nobody has dealt with."""
    made = records.live_of(task, Kind.DELEGATION) if task.has_delegated else ()
    return Counter(delegation.status_at(now) for delegation in made)


def whole(places: Iterable[tuple[str, str]]) -> dict[tuple[str, str], Record]:
    """A few records with their content, each named by its task's key and its ref."""
    named = [Q(task__key=key, ref=ref) for key, ref in places]
    found = Record.objects.filter(Q(*named, _connector=Q.OR)).select_related("task") if named else ()
    return {(record.task.key, record.ref): record for record in found}
