"""Takes a result only while everything that it rests on still stands."""

from collections.abc import Sequence

from handoffs.models import Link, Record
from handoffs.reads import comparison, dependencies, records
from handoffs.reads.results import results_of
from handoffs.rules import access, values
from handoffs.rules.comparison import Comparison, Verdict
from handoffs.rules.dependencies import RESTS_ON, reach, trouble
from handoffs.rules.kinds import PREFIXES, Kind, Relation, Status, kind_name, slot_of
from handoffs.rules.refusals import Invalid, RecordedRefusal, Refusal
from handoffs.rules.states import TaskState
from handoffs.rules.times import stamp
from handoffs.writes import drafts, invalidation, rows, tasks
from handoffs.writes.change import Change, Reply
from handoffs.writes.ledger import write
from handoffs.writes.schemas.records import Draft, Result, Work

_EVALUATE = Work(kind="work", text="Evaluate again, and file a result for the present revision.")
_EVALUATION = slot_of(Kind.WORK, "evaluate")
_PROBLEMS = {
    "stale_result": "Something that it rests on had changed.",
    "not_eligible": "The candidate that it selects was not known to meet every rule.",
}


def save(change: Change, many: Sequence[Draft], place: str) -> list[Record]:
    """Saves all or none. Of a list with a refused result, only that result stays on record."""
    offered = {at: draft for at, draft in enumerate(many) if isinstance(draft, Result)}
    if not offered:
        return drafts.save(change, many, place=place)
    for at, draft in offered.items():
        if draft.revision > change.task.revision:
            raise Invalid({f"{place.format(at)}revision": f"The task is only at revision {change.task.revision}."})
    refused: dict[int, Refusal] = {}
    try:
        # Saved first, since a result may rest on other records in its list.
        with change.tentatively():
            saved = drafts.save(change, many, place=place)
            invalidation.spread(change)
            judge = _Judge(change)
            refused = {at: why for at, draft in offered.items() if (why := judge.refusal(draft, saved[at].ref))}
            if refused:
                raise next(iter(refused.values()))
    except Refusal as first:
        if not refused:
            raise
        kept = [_keep_rejected(change, offered[at], why.code) for at, why in refused.items()]
        if any(why.code == "stale_result" for why in refused.values()):
            _ask_for_evaluation(change)
        rest = " Nothing else in the list was saved." if len(many) > len(kept) else ""
        raise RecordedRefusal(first.code, first.detail + rest, ref=kept[0].ref, revision=change.task.revision) from None
    _take(change, saved[max(offered)], whole=any(draft.scope == "all" for draft in offered.values()))
    return saved


class _Judge:
    def __init__(self, change: Change) -> None:
        self.task = change.task
        links = [link for link in dependencies.edges_with_targets(self.task) if link[0].relation in RESTS_ON]
        fallen = {
            edge.target: f"the {kind_name(kind)} {edge.target}, which {what}"
            for edge, kind, status in links
            if (what := trouble(kind, status))
        }
        edges = [edge for edge, _, _ in links]
        self.behind = reach(edges, fallen)
        # A claim or work item carries its own status, so a fresh result can rest on it whatever it once rested on.
        passing_on = (PREFIXES[Kind.RESULT], PREFIXES[Kind.DECISION])
        self.fresh = reach((edge for edge in edges if edge.ref.startswith(passing_on)), fallen)
        self.table = comparison.comparison_of(self.task, change.now)

    def refusal(self, draft: Result, ref: str) -> Refusal | None:
        revision = self.task.revision
        if draft.scope == "all" and draft.revision < self.task.terms_revision:
            why = f"It was made for revision {draft.revision}, and the requirements have changed since"
        elif fallen := (self.behind if draft.revision < revision else self.fresh).get(ref):
            why = f"It rests on {fallen}"
        elif draft.selects and not self.table.admits(draft.selects):
            return Refusal("not_eligible", _why_not_eligible(self.table, draft.selects))
        else:
            return None
        advice = f"Read `handoffs handover`, and evaluate again for revision {revision}."
        return Refusal("stale_result", f"This result is out of date. {why}. {advice}")


def _why_not_eligible(table: Comparison, subject: str) -> str:
    candidate = table.candidate(subject)
    if candidate is None:
        why = "no claim has it as its subject"
    else:
        cell = next(cell for cell in candidate.cells if cell.verdict != Verdict.MET)
        why = f"“{values.sentence(cell.criterion.fields['rule'])}” is {cell.verdict}"
    advice = "`handoffs compare` shows who is." if table.eligible else "No candidate is: say so, and select none."
    return f"{subject!r} is not eligible: {why}. {advice}"


def _keep_rejected(change: Change, draft: Result, code: str) -> Record:
    record = rows.new_record(
        change,
        Kind.RESULT,
        draft.text,
        Status.REJECTED,
        live=False,
        problem=_PROBLEMS[code],
        fields=draft.own_fields(),
        paths=draft.paths,
        roles=sorted(set(draft.roles)),
    )
    inputs = records.by_ref(change.task.records.defer("output"), draft.depends_on).values()
    rows.insert(change, [record], [Link(record=record, relation=Relation.DEPENDS_ON, target=one) for one in inputs])
    return record


def _ask_for_evaluation(change: Change) -> None:
    """There is one such item, however many stale results arrive."""
    item = change.task.records.filter(live=True, slot=_EVALUATION).first()
    if item is None:
        drafts.raise_record(change, _EVALUATE, _EVALUATION, raised="evaluate")
    elif item.status == Status.DONE:
        rows.flag(change, [item], Status.OPEN, "A result was refused as out of date.")


def _take(change: Change, result: Record, *, whole: bool) -> None:
    """A new answer to the whole task takes the place of the stale ones."""
    for old in results_of(change.task, Status.STALE).filter(fields__scope="all") if whole else ():
        if change.actor.is_person or not old.protected:
            rows.supersede(change, old, result)
    for item in change.task.records.filter(live=True, slot=_EVALUATION).exclude(status=Status.DONE):
        with change.as_server():
            evidence = Link(record=item, relation=Relation.EVIDENCE, target=result)
            rows.amend(change, item, "done", status=Status.DONE, links=[evidence])


@write(access.ACCEPT)
def accept(change: Change, ref: str) -> Reply:
    """Accepting the answer to the whole task finishes it."""
    result = records.get_record(change.task, ref)
    if result.kind != Kind.RESULT:
        raise Refusal("wrong_state", f"The {kind_name(result.kind)} {result.ref} cannot be accepted. Only results can.")
    rows.require_live(result)
    if result.status == Status.STALE:
        raise Refusal("stale_result", f"This result is out of date, so it cannot be accepted. {result.problem}")
    if "accepted_by" not in result.fields:
        accepted = {"accepted_by": change.actor.name, "accepted_at": stamp(change.now)}
        rows.amend(change, result, "accept", fields=result.fields | accepted)
    if result.fields["scope"] == "all" and change.task.state != TaskState.DONE:
        tasks.conclude(change, "The result was accepted.")
    change.task.result_waits = results_of(change.task, Status.STALE).exists()
    return Reply(200, {"ref": result.ref, "status": result.status, "state": change.task.state})
