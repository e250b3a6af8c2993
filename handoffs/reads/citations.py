"""What rests on a task's documents, and what a result or a calculation rests on."""

from django.db.models import Count, QuerySet

from handoffs.models import Link, Record, Task
from handoffs.reads import records
from handoffs.rules.kinds import MISSING, REQUIREMENTS, Kind, Relation, Status


def claims_by_document(task: Task) -> dict[str, int]:
    citing = Link.objects.filter(record__task=task, record__live=True, record__kind=Kind.CLAIM, relation=Relation.CITES)
    return dict(citing.values_list("target__text").annotate(Count("record", distinct=True)))


def missing_documents(task: Task) -> QuerySet[Record]:
    return records.live_of(task, Kind.SOURCE).filter(status__in=MISSING)


def needing_review(task: Task) -> QuerySet[Record]:
    return records.live_of(task, Kind.CLAIM).filter(status=Status.NEEDS_REVIEW)


def grounds_of(record: Record) -> QuerySet[Record]:
    """Without the requirements that it answers to, and the work that made it."""
    grounds = Record.objects.filter(backlinks__record=record, backlinks__relation=Relation.DEPENDS_ON)
    return grounds.exclude(kind__in=[*REQUIREMENTS, Kind.WORK]).defer("output").order_by("pk")
