"""Saves records and changes to them, each with its event."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from handoffs.models import Link, Record, statements
from handoffs.reads.ledger import record_content
from handoffs.reads.records import portions
from handoffs.rules.dependencies import cause_of
from handoffs.rules.evidence import SETTLED
from handoffs.rules.kinds import PREFIXES, RETIRED, Kind, Status
from handoffs.rules.refusals import Refusal
from handoffs.writes import novelty
from handoffs.writes.change import Change

_COMPARED = frozenset({Kind.CLAIM, Kind.CRITERION, Kind.OBSERVATION})


def new_record(change: Change, kind: str, text: str, status: str, **columns: Any) -> Record:
    """Numbered but not yet saved."""
    ref = f"{PREFIXES[kind]}{change.next_number(kind)}"
    return statements.new(
        Record,
        {"task": change.task, "run": change.run},
        ref=ref,
        kind=kind,
        text=text,
        status=status,
        origin=ref,
        author=change.actor.name,
        by_person=change.actor.is_person,
        runs_before=change.task.runs_started,
        created_at=change.now,
        **columns,
    )


def take_place_of(new: Record, old: Record) -> None:
    new.supersedes, new.origin = old.ref, old.origin
    # Rewording a belief must not reset the count of handoffs that it has survived.
    new.runs_before = old.runs_before if old.kind == new.kind else new.runs_before


def insert(change: Change, records: Sequence[Record], links: Sequence[Link], dropped: Sequence[Link] = ()) -> None:
    statements.insert(records)
    _relink(links, dropped)
    contents = [record_content(record) for record in records]
    change.log("records_added", records=contents, **_link_changes(links, dropped))
    for record in records:
        change.falls_due(record.due_at)
        change.tell(record.roles)
        change.touched.add(record.kind)
        change.recompare |= "subject" in record.fields or record.kind == Kind.CRITERION
    novelty.note(change, records)


def amend(
    change: Change,
    record: Record,
    verb: str,
    *,
    links: Sequence[Link] = (),
    dropped: Sequence[Link] = (),
    due_at: datetime | None = None,
    **columns: Any,
) -> None:
    """Changes a record's status, fields or pin. A new status ends its due time and problem, unless given."""
    if "status" in columns and record.problem:
        columns.setdefault("problem", "")
    for column, value in columns.items():
        setattr(record, column, value)
    if "status" in columns:
        record.live, record.due_at = record.status not in RETIRED, due_at
    record.save(update_fields=[*columns, "live", "due_at"])
    _relink(links, dropped)
    changed = record_content(record, [*columns, "due_at"])
    change.log(
        "record_changed", ref=record.ref, roles=record.roles, verb=verb, set=changed, **_link_changes(links, dropped)
    )
    change.falls_due(record.due_at)
    _note(change, record, new_status="status" in columns)
    if columns.get("status") in SETTLED:
        novelty.note(change, [record])


def flag(change: Change, records: Sequence[Record], status: str, problem: str) -> None:
    """Gives many records the same status, in one event and hardly more queries than one would take."""
    if not records:
        return
    columns = {"status": status, "problem": problem, "due_at": None}
    for some in portions(record.pk for record in records):
        Record.objects.filter(pk__in=some).update(**columns)
    for record in records:
        vars(record).update(columns)
        _note(change, record, new_status=True)
    roles = sorted({role for r in records for role in r.roles}) if all(r.roles for r in records) else []
    with change.as_server():
        change.log("records_changed", refs=[record.ref for record in records], roles=roles, set=columns)


def _note(change: Change, record: Record, *, new_status: bool) -> None:
    change.tell(record.roles)
    change.touched.add(record.kind)
    # A claim may be calculated from an observation, and stops counting when that expires.
    change.recompare |= record.kind in _COMPARED
    if new_status and (cause := cause_of(record.kind, record.status)):
        change.shaken[record.ref] = cause


def supersede(change: Change, old: Record, new: Record) -> None:
    amend(change, old, "supersede", status=Status.SUPERSEDED, superseded_by=new.ref)


def require_live(record: Record) -> None:
    if record.superseded_by:
        raise Refusal("wrong_state", f"{record.ref} was replaced by {record.superseded_by}. Use that one.")
    if not record.live:
        raise Refusal("wrong_state", f"{record.ref} is {record.status}. Write a new record instead.")


def require_not_inherited(record: Record) -> None:
    if "inherited" in record.fields:
        raise Refusal("forbidden", f"{record.ref} comes from the task that delegated this one. Change it there.")


def require_own(record: Record, *, by_person: bool) -> None:
    if record.protected and not by_person:
        raise Refusal(
            "forbidden",
            f"A person wrote, confirmed, answered or pinned {record.ref}, so only a person can change it. "
            "Add a record that says what you found.",
        )


def _relink(added: Sequence[Link], dropped: Sequence[Link]) -> None:
    if added:
        Link.objects.bulk_create(added, ignore_conflicts=True)
    if dropped:
        Link.objects.filter(pk__in=[link.pk for link in dropped]).delete()


def _link_changes(added: Sequence[Link], dropped: Sequence[Link]) -> dict[str, list[list[str]]]:
    named = {"linked": added, "unlinked": dropped}
    return {
        name: [[link.record.ref, link.relation, link.target.ref] for link in links]
        for name, links in named.items()
        if links
    }
