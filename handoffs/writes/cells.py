"""A person's word on what an agent read: confirming a claim, or correcting a cell of the comparison."""

from collections.abc import Sequence

from handoffs.models import Record
from handoffs.reads import comparison, records, results, sources
from handoffs.rules import access, values
from handoffs.rules.comparison import Candidate, Comparison, Reading, agree, value_of
from handoffs.rules.dependencies import Cause, cause_of
from handoffs.rules.facts import Fact
from handoffs.rules.kinds import Basis, Kind, Relation, Status
from handoffs.rules.refusals import Refusal
from handoffs.writes import claims, invalidation, rows
from handoffs.writes.change import Change, Reply
from handoffs.writes.ledger import write
from handoffs.writes.schemas.records import Attestation

_NEWS = Cause("A person has since changed what is known about an eligible candidate.")


@write(access.ATTEST)
def attest(change: Change, given: Attestation) -> Reply:
    """The buyer's claim takes the place of the others on that cell, but for an agent's that it bears out."""
    table = comparison.comparison_of(change.task, change.now)
    candidate = table.candidate(given.subject)
    names = {values.field_key(name): name for name in [*table.ruled_fields, *table.other_fields]}
    subject = candidate.subject if candidate else given.subject
    field = names.get(values.field_key(given.field), given.field)
    reading = candidate.reading(field) if candidate else Reading(subject, field)
    filed, newest = reading.claims, reading.newest
    if given.seen is not None and newest and newest.ref not in given.seen:
        raise Refusal("wrong_state", "Nothing was saved: this cell has changed since you read it.")
    said = "not stated" if given.value is None else values.show(given.value)
    fields = {"basis": Basis.STATED, "subject": subject, "field": field, "value": given.value, "attested": given.how}
    text = f"{subject}, {values.field_label(field)}: {said}"
    claim = rows.new_record(change, Kind.CLAIM, text, Status.CURRENT, fields=fields | _seen(change))
    borne_out = {
        c.ref for c in filed if c.status == Status.CURRENT and not c.person and agree(given.value, value_of(c))
    }
    rivals = _stored(change, [other for other in filed if other.ref not in borne_out])
    if rivals:
        rows.take_place_of(claim, rivals[0])
    rows.insert(change, [claim], [])
    for rival in rivals:
        rows.supersede(change, rival, claim)
    _outdate_choices(change, table)
    return Reply(201, {"ref": claim.ref, "status": claim.status})


def confirm(change: Change, claim: Record) -> None:
    """Says that the agent read it rightly, or that it still holds in the new version. Claims that disagree give way."""
    change.actor.require(access.VOUCH)
    rows.require_live(claim)
    if claim.fields["basis"] == Basis.ASSUMED or claim.status not in (Status.CURRENT, Status.NEEDS_REVIEW):
        why = claim.problem or "It is only assumed."
        raise Refusal("wrong_state", f"This cannot be confirmed as it stands. {why} A buyer can attest the value.")
    inputs = [link.target for link in claim.links.filter(relation=Relation.DEPENDS_ON).select_related("target")]
    if claim.fields["basis"] == Basis.CALCULATED and any(cause_of(one.kind, one.status) for one in inputs):
        raise Refusal("wrong_state", f"This must be calculated again. {claim.problem} A buyer can attest the value.")
    before = comparison.comparison_of(change.task, change.now)
    fields, source = claim.fields | {"confirmed_by": change.actor.name} | _seen(change), None
    if name := claim.fields.get("source"):
        source = sources.get_source(change.task, name)
        replaced = source.fields["version"] != claim.fields["version"] and not source.fields.get("scanned")
        if (
            replaced
            and claim.fields.get("quote")
            and not sources.still_says(claim, sources.newer_excerpt(claim, [source]))
        ):
            raise Refusal(
                "wrong_state", "The new version of its document no longer says this. A buyer can give the value."
            )
        found = claims.Examiner(change).standing(claim, source, inputs).found
        fields = {name: value for name, value in fields.items() if name not in ("span", "found_at")} | found
    claims.stand(change, claim, "confirm", claims.Standing(Status.CURRENT, "", fields), source)
    subject, field = claim.fields.get("subject"), claim.fields.get("field")
    if subject and field and (candidate := before.candidate(subject)):
        value = value_of(records.fact_of(claim, {}, change.now))
        for rival in _stored(change, [c for c in candidate.reading(field).claims if not agree(value, value_of(c))]):
            if rival.protected:
                change.actor.require(access.ATTEST)
            rows.supersede(change, rival, claim)
    _outdate_choices(change, before)


def _outdate_choices(change: Change, before: Comparison) -> None:
    """A choice among the candidates was made without what a person has just told us about an eligible one."""
    choices = results.results_of(change.task, Status.CURRENT).filter(fields__scope="all", fields__has_key="selects")
    if refs := list(choices.values_list("ref", flat=True)):
        after = comparison.comparison_of(change.task, change.now)
        if any(_has_news(now, before.candidate(now.subject)) for now in after.candidates if now.eligible):
            invalidation.spread(change, dict.fromkeys(refs, _NEWS))


def _has_news(now: Candidate, was: Candidate | None) -> bool:
    if was is None or not was.eligible:
        return True
    return not all(agree(reading.value, was.reading(reading.field).value) for reading in now.readings.values())


def _seen(change: Change) -> dict[str, int]:
    return {"sources_before": change.task.counters.get(Kind.SOURCE, 0)}


def _stored(change: Change, facts: Sequence[Fact]) -> list[Record]:
    found = records.by_ref(change.task.records.defer("output"), (fact.ref for fact in facts))
    return [found[fact.ref] for fact in facts]
