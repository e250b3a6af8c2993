"""A person's corrections that replace a record, since a record's text and kind never change."""

from handoffs.models import Link, Record
from handoffs.reads import records
from handoffs.rules import access
from handoffs.rules.kinds import REQUIREMENTS, SENT_APART, Kind, Status, kind_name
from handoffs.rules.refusals import Refusal
from handoffs.writes import drafts, rows
from handoffs.writes.change import Change, Reply
from handoffs.writes.ledger import write
from handoffs.writes.records import state_of
from handoffs.writes.schemas.base import parse
from handoffs.writes.schemas.records import RECORD, Reclassification, Wording

_DETAILS = ("why", "quote", "locator", "command", "recommendation", "default", "path", "subject", "selects")
_ENDORSEMENTS = ("accepted_by", "accepted_at", "confirmed_by")


@write(access.CORRECT)
def reword(change: Change, ref: str, given: Wording) -> Reply:
    """The same record in other words: it keeps its status, its evidence and whatever cites it."""
    old = _correctable(change, ref)
    if old.kind == Kind.PROMPT:
        raise Refusal("wrong_state", f"{old.ref} stays in the words in which it was typed. Reclassify it first.")
    if old.status == Status.ANSWERED:
        raise Refusal("wrong_state", f"{old.ref} was answered as it is worded. Close it, and ask a new question.")
    kept = {column: getattr(old, column) for column in ("fields", "paths", "roles", "due_at", "pinned", "slot")}
    kept["problem"] = old.problem
    if old.kind in (Kind.RESULT, Kind.CLAIM):
        # Nobody has accepted or confirmed the new words.
        kept["fields"] = {name: value for name, value in old.fields.items() if name not in _ENDORSEMENTS}
    if old.kind == Kind.WORK:
        kept["fields"] = {"progress_by": old.author if old.by_person else "", **old.fields}
    if not old.by_person and (old.paths or any(map(old.fields.get, _DETAILS))):
        # Only the text is the person's.
        kept["fields"] = kept["fields"] | {"agent_details": True}
    new = rows.new_record(change, old.kind, given.text, old.status, **kept)
    rows.take_place_of(new, old)
    citing = list(old.backlinks.filter(record__live=True).select_related("record"))
    links = [
        *(Link(record=new, relation=link.relation, target=link.target) for link in old.links.select_related("target")),
        *(Link(record=link.record, relation=link.relation, target=new) for link in citing),
    ]
    rows.insert(change, [new], links, dropped=citing)
    rows.supersede(change, old, new)
    return state_of(new)


@write(access.CORRECT)
def reclassify(change: Change, ref: str, given: Reclassification) -> Reply:
    """The same words as another kind. They stay their author's, and a requirement is still to be confirmed."""
    old = _correctable(change, ref)
    if old.kind == given.kind:
        raise Refusal("wrong_state", f"{old.ref} is already filed under {kind_name(old.kind, 2)}.")
    draft = parse(RECORD, {"kind": given.kind, "text": old.text, "paths": old.paths, "supersedes": old.ref})
    if given.kind not in REQUIREMENTS:
        draft.roles = [role for role in old.roles if role in change.task.role_names]
    (new,) = drafts.save(change, [draft], place="", credit=old)
    return state_of(new)


def _correctable(change: Change, ref: str) -> Record:
    record = records.get_record(change.task, ref)
    if record.kind == Kind.CHECK:
        raise Refusal("wrong_state", f"{record.ref} is what a command printed, and stays as it is. It can be closed.")
    if record.kind in SENT_APART:
        raise Refusal("wrong_state", f"The {kind_name(record.kind)} {record.ref} stays as it was sent.")
    drafts.require_retirable(record, by_person=True)
    return record
