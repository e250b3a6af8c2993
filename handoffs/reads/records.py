from collections.abc import Iterable
from datetime import datetime
from itertools import islice

from django.db.models import Q, QuerySet

from handoffs.models import Link, Record, Task
from handoffs.rules.facts import Fact
from handoffs.rules.kinds import REQUIREMENTS, Kind, Status, ref_order
from handoffs.rules.refusals import Refusal

Links = dict[str, list[str]]
# Under every SQLite build's limit on variables in one statement.
_REFS_PER_QUERY = 900


def get_record(task: Task, ref: str) -> Record:
    record = task.records.filter(ref=ref.upper()).first() if ref.isprintable() else None
    if record is None:
        raise Refusal("not_found", f"Task {task.key} has no record {ref!r}. `handoffs records` lists them.")
    return record


def by_ref(records: QuerySet[Record], refs: Iterable[str]) -> dict[str, Record]:
    remaining = iter(set(refs))
    found: dict[str, Record] = {}
    while some := list(islice(remaining, _REFS_PER_QUERY)):
        found |= {record.ref: record for record in records.filter(ref__in=some)}
    return found


def matching(task: Task, now: datetime, kind: str | None = None, status: str | None = None) -> QuerySet[Record]:
    """Filters by the status that each record has at `now`, whether or not a job has stored it yet."""
    records = task.records.filter(kind=kind) if kind else task.records.all()
    if not status:
        return records
    overdue = [r.pk for r in records.filter(due_at__lte=now).defer("output") if r.status_at(now) == status]
    return records.filter((Q(status=status) & ~Q(due_at__lte=now)) | Q(pk__in=overdue))


def requirements(task: Task) -> list[Record]:
    order = list(Kind)
    live = task.records.filter(live=True, kind__in=REQUIREMENTS)
    return sorted(live, key=lambda record: (order.index(Kind(record.kind)), record.pk))


def open_questions(project_ids: Iterable[int], now: datetime) -> QuerySet[Record]:
    asking = Record.objects.filter(kind=Kind.QUESTION, status=Status.OPEN, due_at__gt=now)
    return asking.filter(task__project_id__in=project_ids).select_related("task__project").order_by("pk")


def links_of(records: QuerySet[Record] | list[Record]) -> dict[int, Links]:
    """What each record cites, by the record's primary key."""
    found: dict[int, Links] = {}
    rows = Link.objects.filter(record__in=records).values_list("record_id", "relation", "target__ref")
    for record_id, relation, ref in sorted(rows, key=lambda row: (row[1], ref_order(row[2]))):
        found.setdefault(record_id, {}).setdefault(relation, []).append(ref)
    return found


def fact_of(record: Record, links: Links, now: datetime) -> Fact:
    return Fact(
        ref=record.ref,
        kind=record.kind,
        text=record.text,
        status=record.status_at(now),
        person=record.author if record.by_person else "",
        imported=record.imported,
        pinned=record.pinned,
        paths=record.paths,
        roles=record.roles,
        fields=record.fields,
        links=links,
        origin=record.origin,
        runs_before=record.runs_before,
    )


def attempts(task: Task, slot: str, most: int) -> list[Record]:
    """The latest checks of one command, oldest first."""
    return list(task.records.filter(slot=slot).defer("output").order_by("-pk")[:most])[::-1]
