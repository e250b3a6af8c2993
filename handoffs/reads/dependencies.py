"""The links between a task's live records, in one query however deep they go."""

from collections.abc import Iterable

from django.db.models import F, QuerySet

from handoffs.models import Link, Task
from handoffs.reads.records import portions
from handoffs.reads.snapshot import prefer_index_scans
from handoffs.rules.dependencies import RESTS_ON, Edge
from handoffs.rules.kinds import Relation


def edges_of(task: Task) -> list[Edge]:
    return [Edge(*row) for row in _links(task).values_list("record__ref", "relation", "target__ref")]


def edges_with_targets(task: Task) -> list[tuple[Edge, str, str]]:
    """Each with the kind and status of what it points to."""
    columns = ("record__ref", "relation", "target__ref", "target__kind", "target__status")
    return [(Edge(*row[:3]), row[3], row[4]) for row in _links(task).values_list(*columns)]


def anything_rests_on(task: Task, refs: Iterable[str]) -> bool:
    resting = Link.objects.filter(target__task=task, relation__in=RESTS_ON, record__live=True)
    return any(resting.filter(target__ref__in=some).exists() for some in portions(refs))


def _links(task: Task) -> QuerySet[Link]:
    prefer_index_scans()
    links = Link.objects.filter(record__task=task, record__live=True, relation__in=[*RESTS_ON, Relation.EVIDENCE])
    # A record may build on the one that it replaces.
    return links.exclude(target__superseded_by=F("record__ref")).order_by("pk")
