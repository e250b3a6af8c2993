"""How an action came out. Receipts are taken from ended runs and stopped tasks too."""

from handoffs.models import Link, Record
from handoffs.reads import actions
from handoffs.rules import access
from handoffs.rules.actions import DISPUTED, IN_FLIGHT
from handoffs.rules.kinds import Kind, Relation, Status, ref_order
from handoffs.rules.refusals import Refusal
from handoffs.rules.times import stamp
from handoffs.writes import clocks, records, rows
from handoffs.writes.change import Change, Reply
from handoffs.writes.ledger import write
from handoffs.writes.schemas.actions import Doubt, Receipt
from handoffs.writes.schemas.records import Evidence

# Of each outcome, on the record. The ledger keeps every one.
_MOST_SHOWN = 3


@write(access.WRITE, fenced=False)
def add(change: Change, ref: str, given: Receipt) -> Reply:
    """When receipts disagree, `confirmed` stands, since that is the one which prevents a repeat."""
    person = change.actor.is_person
    if person:
        change.actor.require(access.SETTLE)
    action = actions.get_action(change.task, ref)
    if not action.fields.get("attempt"):
        raise Refusal("wrong_state", f"{action.ref} was never issued, so it has no outcome.")
    # Each earlier attempt was called failed, so word that one succeeded is a disagreement.
    contradicts_earlier = (
        given.outcome == "confirmed" and (given.attempt or action.fields["attempt"]) < action.fields["attempt"]
    )
    if not contradicts_earlier:
        _require_present_attempt(action, given.attempt)
    links = records.cite(change, action, Relation.EVIDENCE, Evidence(evidence=given.evidence))
    # Another run did not see this attempt, and may mean an earlier one.
    unseen = action.status == Status.ISSUED and change.run is not None and change.run.key != action.fields["run"]
    if not person and given.outcome == "failed" and (action.status == Status.UNKNOWN or unseen):
        _require_fresh_check(action, links)

    contradicts = contradicts_earlier or action.fields["outcome"] not in (None, given.outcome)
    disputed = not person and (action.problem == DISPUTED or contradicts)
    outcome = Status.CONFIRMED if disputed else Status(given.outcome)
    receipt = {"outcome": given.outcome, "text": given.text, "by": change.actor.name, "by_person": person}
    receipts = [*action.fields["receipts"], receipt | {"at": stamp(change.now)}]
    if len(alike := [one for one in receipts if one["outcome"] == given.outcome]) > _MOST_SHOWN:
        receipts.remove(alike[0])
    # A failure that is reported again must not undo the approval of the next attempt.
    moves = outcome == Status.CONFIRMED or action.status in (*IN_FLIGHT, Status.CONFIRMED)
    columns = {"status": outcome, "problem": DISPUTED if disputed else ""} if moves else {}
    fields = action.fields | {"outcome": outcome, "receipts": receipts}
    rows.amend(change, action, "receipt", fields=fields, links=links, due_at=None, dropped=(), **columns)
    if action.status == Status.CONFIRMED:
        clocks.stop_for(change, action)
    return Reply(201, {"ref": action.ref, "status": action.status, **({"problem": DISPUTED} if disputed else {})})


@write(access.ACT, fenced=False)
def give_up(change: Change, ref: str, doubt: Doubt) -> Reply:
    """No receipt is coming, so a person need not wait for the time-out to hear of it."""
    action = actions.get_action(change.task, ref)
    if action.status not in IN_FLIGHT:
        raise Refusal("wrong_state", f"{action.ref} is {action.status}, so its outcome is not in doubt.")
    _require_present_attempt(action, doubt.attempt)
    rows.amend(change, action, "doubt", status=Status.UNKNOWN, fields=action.fields | {"last_seen": doubt.text})
    return Reply(200, {"ref": action.ref, "status": action.status})


def _require_present_attempt(action: Record, attempt: int | None) -> None:
    if attempt not in (None, present := action.fields["attempt"]):
        raise Refusal("wrong_state", f"{action.ref} is at attempt {present}, of which attempt {attempt} says nothing.")


def _require_fresh_check(action: Record, links: list[Link]) -> None:
    checks = [link.target.ref for link in links if link.target.kind == Kind.CHECK]
    if not any(ref_order(ref)[1] > action.fields["checks_before"] for ref in checks):
        detail = f"Nobody knows how {action.ref} came out. Look without acting, with `handoffs check`, and cite that."
        raise Refusal("needs_evidence", detail)
