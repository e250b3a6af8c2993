"""What a child takes from its parent, kept up to date in the write that changes the parent.

A child holds copies, so that its handover, its actions and its history need no other task.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from handoffs.models import Record
from handoffs.reads import records, trees
from handoffs.rules.actions import covers
from handoffs.rules.delegations import narrowed
from handoffs.rules.kinds import REQUIREMENTS, Kind, Status
from handoffs.rules.lines import permission_text
from handoffs.rules.refusals import Refusal
from handoffs.rules.states import TaskState
from handoffs.writes import advancing, rows
from handoffs.writes.change import Change


class _Copy(NamedTuple):
    original: Record
    kind: str
    text: str
    fields: dict[str, Any]

    def matches(self, record: Record) -> bool:
        ours = (self.kind, self.text, self.fields, self.original.status, self.original.paths)
        return ours == (record.kind, record.text, record.fields, record.status, record.paths)


def of(change: Change) -> list[Record]:
    """A task's requirements, and the notes that tell it of revisions further up."""
    notes = records.live_of(change.task, Kind.NOTE).filter(fields__has_key="inherited") if change.task.parent_id else []
    return [*records.live_of(change.task, *REQUIREMENTS), *notes]


def allows(held: Sequence[Record], verb: str) -> bool:
    effects = {one.fields["effect"] for one in _permissions(held) if covers(one.fields["verb"], verb)}
    return effects == {"allow"}


def give(child: Change, held: Sequence[Record], delegation: Record) -> None:
    """To a new child."""
    if copies := [_new(child, copy) for copy in _copies(held, delegation)]:
        rows.insert(child, copies, [])


def pass_down(change: Change) -> None:
    """To its open children, and on to theirs."""
    if not (change.passes_down or change.touched & REQUIREMENTS):
        return
    change.passes_down = False
    change.touched -= REQUIREMENTS
    if not (children := trees.open_children(change.task)):
        return
    held = of(change)
    delegations = records.by_ref(change.task.records.defer("output"), (task.delegation for task in children))
    for child in map(change.on, children):
        if child.task.state != TaskState.ACTIVE:
            continue
        if child.task.spent_above != change.task.limits_reached:
            child.task.spent_above = change.task.limits_reached
            child.unchecked = child.passes_down = True
        _bring_into_line(child, held, delegations[child.task.delegation], change.task.revision)
        pass_down(child)


def pass_down_policy(change: Change) -> None:
    for child in map(change.on, trees.open_children(change.task)):
        if child.task.review != change.task.review:
            child.set_task("task_changed", {"review": change.task.review})
        pass_down_policy(child)


def require_within_parents(change: Change) -> None:
    if change.task.parent_id and (wider := _beyond(of(change), of(change.above()[-1]))):
        detail = f"The task that delegated this one does not allow {wider[0].fields['verb']}. Allow it there first."
        raise Refusal("not_permitted", detail)


def _bring_into_line(child: Change, held: Sequence[Record], delegation: Record, revision: int) -> None:
    own = of(child)
    had = {record.fields["inherited"]: record for record in own if "inherited" in record.fields}
    edits: list[tuple[Record | None, Record | None]] = []
    for copy in _copies(held, delegation):
        old = had.pop(copy.fields["inherited"], None)
        if old is None or not copy.matches(old):
            edits.append((old, _new(child, copy, old)))
    edits += [(old, None) for old in [*had.values(), *_beyond(own, held)]]
    if added := [new for _, new in edits if new]:
        rows.insert(child, added, [])
    in_force = [one for edit in edits for one in edit if one and one.status == Status.CURRENT]
    for old, new in edits:
        if old and new:
            rows.supersede(child, old, new)
        elif old:
            rows.amend(child, old, "revise", status=Status.CLOSED)
    if in_force:
        refs = [[one.ref if one in in_force and one and one.kind != Kind.NOTE else "" for one in e] for e in edits]
        advancing.advance(
            child,
            {},
            terms_changed=any(record.kind != Kind.PERMISSION for record in in_force),
            source=f"the task that delegated this one, in its revision {revision}",
            message=None,
            edits=[edit for edit in refs if any(edit)],
            was={},
        )


def _copies(held: Sequence[Record], delegation: Record) -> Iterator[_Copy]:
    """`inherited` names each by its original's first ref, so that a rewording replaces it."""
    for record in held:
        named = {"inherited": record.origin}
        if record.kind == Kind.CONSTRAINT:
            yield _Copy(record, record.kind, record.text, named)
        elif record.kind == Kind.NOTE:
            if record.ref not in delegation.fields["known"]:
                yield _Copy(record, record.kind, record.text, record.fields | named)
        elif record.status != Status.CURRENT:
            continue
        elif record.kind == Kind.PERMISSION:
            granted, effect = record.fields["verb"], record.fields["effect"]
            for verb in narrowed(delegation.fields.get("allow") if effect == "allow" else None, granted):
                text = record.text if verb == granted else permission_text(verb, effect)
                fields = {"verb": verb, "effect": effect, "inherited": f"{record.origin} {verb}"}
                yield _Copy(record, record.kind, text, fields)
        elif record.ref not in delegation.fields["known"]:
            # The parent's aims are not the child's, but a change to them may outdate what it was asked.
            yield _Copy(record, Kind.NOTE, record.text, named | {"revised_above": record.kind})


def aims_in(held: Sequence[Record]) -> list[str]:
    """The refs of what a delegation's text was written in the knowledge of."""
    aims = (Kind.GOAL, Kind.CRITERION, Kind.NOTE)
    return [record.ref for record in held if record.kind in aims and record.status == Status.CURRENT]


def _new(child: Change, copy: _Copy, old: Record | None = None) -> Record:
    original = copy.original
    record = rows.new_record(child, copy.kind, copy.text, original.status, fields=copy.fields, paths=original.paths)
    record.author, record.by_person, record.imported = original.author, original.by_person, original.imported
    if old:
        rows.take_place_of(record, old)
    return record


def _permissions(held: Sequence[Record]) -> list[Record]:
    return [record for record in held if record.kind == Kind.PERMISSION and record.status == Status.CURRENT]


def _beyond(own: Sequence[Record], held: Sequence[Record]) -> list[Record]:
    """What a buyer allowed the child itself, and its parent may not do."""
    granted = [one for one in _permissions(own) if one.fields["effect"] == "allow" and "inherited" not in one.fields]
    return [one for one in granted if not allows(held, one.fields["verb"])]
