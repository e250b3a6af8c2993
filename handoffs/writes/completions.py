"""A child's one answer to its parent."""

from functools import partial
from itertools import islice
from typing import Any

from django.db.models import Q

from handoffs.models import Handoff, Record
from handoffs.reads import delegations, handoffs, record_types, records, results, revisions
from handoffs.rules import access
from handoffs.rules.chain import fingerprint
from handoffs.rules.delegations import OUTDATED, as_text, dotted, has_place
from handoffs.rules.kinds import Kind, Status
from handoffs.rules.line_parts import AGENT_TEXT_LIMIT
from handoffs.rules.record_types import result_faults
from handoffs.rules.refusals import Invalid, RecordedRefusal, Refusal
from handoffs.rules.states import HandoffStatus, TaskState
from handoffs.writes import endings, leases, rows, tasks
from handoffs.writes.change import Change, Reply
from handoffs.writes.ledger import write
from handoffs.writes.schemas.delegations import Completion

_MOST_LATE = 5
_MOST_COUNTED = 10_000


@write(access.COMPLETE, fenced=False)
def complete(change: Change, given: Completion) -> Reply:
    """Not fenced, since the completion ends the run that may have to send it again."""
    delegations.require_child(change.task)
    if change.task.remote and not change.actor.is_person:
        raise Refusal("forbidden", "This work was sent to an endpoint, whose answer Handoffs fetches itself.")
    return take(change, given)


def take(change: Change, given: Completion) -> Reply:
    task = change.task
    if task.state != TaskState.ACTIVE:
        return _after_the_end(change, given)
    if change.run:
        leases.require_unended(change.run)
    if not change.actor.is_person and any(map(_was_sent_back, handoffs.latest_of_each_role(task))):
        raise Refusal("forbidden", "A reviewer sent this work back. Correct the records, then `handoffs request`.")
    cites = _cites(change, given)
    if given.outcome == "completed":
        _require_fit_for_type(change, given)
        tasks.require_nothing_outstanding(change)
    completion = keep(change, given, cites=cites)
    summary: dict[str, Any] = {"summary": completion.text} if given.result else {}
    if cites and (
        unsourced := sum(
            not value.sourced for value in islice(delegations.values_of(completion, change.now), _MOST_COUNTED)
        )
    ):
        summary["unsourced"] = unsourced
    problem = OUTDATED if given.outcome == "completed" and _may_be_outdated(change) else ""
    endings.end(change, given.outcome, problem, completion=completion.ref, **summary)
    return Reply(201, {"status": given.outcome})


def _was_sent_back(handoff: Handoff) -> bool:
    """By the task's state, since an agent can leave out the header that names its repair run."""
    if not handoffs.passes_on_need_for_person(handoff):
        return False
    earlier = handoffs.newest_first(handoff.task, handoff.role).filter(
        ~Q(approved_by="") | Q(status=HandoffStatus.SENT_BACK)
    )
    return earlier.values_list("status", flat=True).first() == HandoffStatus.SENT_BACK


def _may_be_outdated(change: Change) -> bool:
    """It is taken and flagged, since the work may have been done and must not be lost."""
    task = change.task
    if task.terms_revision == 1 or task.remote or change.actor.is_person:
        return False
    run = change.run or task.runs.exclude(handoff=None).order_by("number").last()
    revised = revisions.events_of(task).last()
    read_it = run and run.handoff and run.handoff.revision >= task.terms_revision
    knows = run and revised and (read_it or run.told_seq >= revised.seq)
    return not knows or results.results_of(task, Status.STALE).exists()


def keep(change: Change, given: Completion, **fields: object) -> Record:
    """Only stores it. The parent's line shows its start, and says how to read the rest."""
    result = as_text(given.result)
    fields = {"outcome": given.outcome, "cites": {}, **fields}
    shown = result[: AGENT_TEXT_LIMIT + 1]
    record = rows.new_record(
        change, Kind.COMPLETION, shown, Status.CURRENT, fields=fields, output=result, slot=_identity(given)
    )
    rows.insert(change, [record], [])
    return record


def _identity(given: Completion) -> str:
    """The order of keys makes no other result, and neither does writing 12 as 12.0."""
    return fingerprint([given.outcome, _normal(given.result)])


def _normal(value: object) -> object:
    if isinstance(value, dict):
        return {name: _normal(part) for name, part in value.items()}
    if isinstance(value, list):
        return [_normal(part) for part in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _after_the_end(change: Change, given: Completion) -> Reply:
    earlier = list(records.live_of(change.task, Kind.COMPLETION))
    identity, ended = _identity(given), endings.delegation_of(change).fields
    same = next((record for record in earlier if record.slot == identity), None)
    if same and same.ref == ended.get("completion"):
        return Reply(200, {"status": given.outcome})
    if change.task.state == TaskState.DONE:
        raise Refusal("already_completed", "This work already has another answer, which stands. Do no more on it.")
    if same is None and len(earlier) < _MOST_LATE:
        same = keep(change, given, late=True)
        endings.note(change, late=same.ref)
    kept = "Your result is kept, but changes nothing." if same else f"It already keeps {_MOST_LATE} late results."
    if ended["outcome"] == Status.EXPIRED:
        raise RecordedRefusal("expired", f"The deadline has passed, and the parent has been told. {kept}")
    raise RecordedRefusal("task_stopped", f"This delegation was cancelled. {kept}")


def _require_fit_for_type(change: Change, given: Completion) -> None:
    ask = delegations.ask_of(change.task)
    if "type" not in ask.fields:
        return
    record_type = record_types.get_type(change.task.project_id, ask.fields["type"], ask.fields["type_version"])
    faults = result_faults(record_types.definition_of(record_type), delegations.content_of(ask), given.result)
    if every := faults.together():
        raise Invalid(every, "invalid" if faults.schema else "gate_failed")


def _cites(change: Change, given: Completion) -> dict[str, list[str]]:
    if not given.cites:
        return {}
    claims = records.by_ref(
        records.live_of(change.task, Kind.CLAIM), (r for refs in given.cites.values() for r in refs)
    )
    cites: dict[str, list[str]] = {}
    faults = {}
    for path, refs in given.cites.items():
        place = next(
            filter(partial(has_place, given.result), (path, dotted(path), dotted(path).removeprefix("result."))), None
        )
        if place is None:
            faults[f"cites.{path}"] = "The result has no such value. Name one as in suppliers.0.price."
        elif unknown := [ref for ref in refs if ref not in claims]:
            faults[f"cites.{path}"] = f"This task has no claim {unknown[0]} that still stands."
        else:
            cites[place] = list(dict.fromkeys([*cites.get(place, ()), *refs]))
    if faults:
        raise Invalid(faults)
    return cites
