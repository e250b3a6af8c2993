"""A task's revisions, as the pages tell them."""

from collections.abc import Sequence
from dataclasses import dataclass

from handoffs.models import Event, Task
from handoffs.reads import records, revisions
from handoffs.web.requirements.consequences import made_stale
from handoffs.web.requirements.sentences import Change, Terms, change_of, setting_change


@dataclass(frozen=True)
class Entry:
    revision: revisions.Revision
    changes: list[Change]
    effect: str


def entries(task: Task, events: Sequence[Event]) -> list[Entry]:
    described = revisions.described(task, events)
    stale = records.by_ref(task.records.only("task", "ref", "kind"), (ref for r in described for ref in r.invalidated))
    return [Entry(one, _changes(one), made_stale(stale[ref] for ref in set(one.invalidated))) for one in described]


def _changes(revision: revisions.Revision) -> list[Change]:
    sides = [[Terms.of(record) if record else None for record in (edit.old, edit.new)] for edit in revision.edits]
    settings = [setting_change(name, was, now) for name, (was, now) in revision.settings.items() if was != now]
    return [*(change_of(old, new) for old, new in sides), *settings]
