"""Each candidate against each rule. What is not known to be met is never taken as met."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from handoffs.rules import values
from handoffs.rules.dependencies import Edge, reach
from handoffs.rules.facts import Fact
from handoffs.rules.kinds import Basis, Kind, Relation, Status, ref_order

_GROUNDS = frozenset({Kind.CLAIM, Kind.OBSERVATION, Kind.CHECK, Kind.SOURCE, Kind.FILE, Kind.QUESTION})
_CARRIERS = frozenset({Kind.DECISION, Kind.NOTE, Kind.OBSERVATION, Kind.WORK, Kind.RESULT})
_NOT_KNOWN = frozenset({Status.OPEN, Status.EXPIRED, Status.UNSUPPORTED})


class Verdict(StrEnum):
    MET = "met"
    FAILED = "failed"
    UNCONFIRMED = "unconfirmed"


@dataclass(frozen=True)
class Reading:
    """What the claims say about one field of one candidate: a value, or why there is none."""

    subject: str
    field: str
    claims: Sequence[Fact] = ()  # those that count come first
    value: values.Value | None = None
    doubt: str = ""
    confirmed_by: str = ""  # empty while it is only an agent's reading

    @property
    def newest(self) -> Fact | None:
        return max(self.claims, key=lambda claim: ref_order(claim.ref), default=None)


@dataclass(frozen=True)
class Cell:
    reading: Reading
    criterion: Fact
    verdict: Verdict
    why: str = ""  # it is unconfirmed


@dataclass(frozen=True)
class Candidate:
    subject: str
    cells: Sequence[Cell]  # one for each rule
    readings: Mapping[str, Reading]  # by `field_key`, for the fields that it has claims on

    @property
    def eligible(self) -> bool:
        return all(cell.verdict == Verdict.MET for cell in self.cells)

    def reading(self, field: str) -> Reading:
        return self.readings.get(values.field_key(field)) or _unread(self.subject, field)


@dataclass(frozen=True)
class Comparison:
    criteria: Sequence[Fact]  # those that have a rule
    candidates: Sequence[Candidate]
    ruled_fields: Sequence[str]
    other_fields: Sequence[str]

    @property
    def eligible(self) -> list[str]:
        return [candidate.subject for candidate in self.candidates if candidate.eligible]

    @property
    def none_eligible(self) -> bool:
        return bool(self.criteria and self.candidates and not self.eligible)

    @cached_property
    def _by_key(self) -> dict[str, Candidate]:
        return {values.field_key(candidate.subject): candidate for candidate in self.candidates}

    def candidate(self, subject: str) -> Candidate | None:
        return self._by_key.get(values.field_key(subject))

    def admits(self, subject: str) -> bool:
        candidate = self.candidate(subject)
        return not self.criteria or (candidate is not None and candidate.eligible)


def compare(facts: Mapping[str, Fact]) -> Comparison:
    """`facts` holds the live criteria and claims, and whatever they cite."""
    criteria, claims = _criteria(facts), _claims(facts)
    ruled, others = fields_of(facts)
    names = {values.field_key(field): field for field in [*ruled, *others]}
    infirm = _infirm(facts, claims)
    subjects: dict[str, str] = {}
    filed: dict[str, dict[str, list[Fact]]] = {}
    for claim in claims:
        if subject := claim.fields.get("subject"):
            fields = filed.setdefault(subjects.setdefault(values.field_key(subject), subject), {})
            if field := claim.fields.get("field"):
                fields.setdefault(values.field_key(field), []).append(claim)
    readings = {
        subject: {key: _read(subject, names[key], found, infirm) for key, found in filed[subject].items()}
        for _, subject in sorted(subjects.items())
    }
    columns = [_column(criterion, readings) for criterion in criteria]
    candidates = [Candidate(name, [column[name] for column in columns], own) for name, own in readings.items()]
    return Comparison(criteria, candidates, ruled, others)


def fields_of(facts: Mapping[str, Fact]) -> tuple[list[str], list[str]]:
    """The task's one list of fields: those that a rule names, and those that only claims do."""
    ruled: dict[str, str] = {}
    for criterion in _criteria(facts):
        ruled.setdefault(values.field_key(criterion.fields["rule"]["field"]), criterion.fields["rule"]["field"])
    claimed = {claim.fields["field"] for claim in _claims(facts) if claim.fields.get("field")}
    others = {values.field_key(field): field for field in sorted(claimed)}
    return list(ruled.values()), [field for key, field in sorted(others.items()) if key not in ruled]


def may_carry_a_guess(facts: Mapping[str, Fact]) -> bool:
    """Whether a claim rests on a record whose own links have to be known too."""
    return any(facts[ref].kind in _CARRIERS for claim in _claims(facts) for ref in claim.linked(Relation.DEPENDS_ON))


def value_of(claim: Fact) -> values.Value | None:
    value = claim.fields.get("value")
    return None if value is None else values.with_currency(value, claim.fields.get("currency"))


def _criteria(facts: Mapping[str, Fact]) -> list[Fact]:
    found = [f for f in facts.values() if f.kind == Kind.CRITERION and f.status == Status.CURRENT]
    # By origin, so that a revised rule keeps its column.
    return sorted((f for f in found if f.fields.get("rule")), key=lambda f: ref_order(f.origin or f.ref))


def _claims(facts: Mapping[str, Fact]) -> list[Fact]:
    return sorted((f for f in facts.values() if f.kind == Kind.CLAIM and f.live), key=lambda f: ref_order(f.ref))


def _infirm(facts: Mapping[str, Fact], claims: Iterable[Fact]) -> set[str]:
    """The calculations that rest on a guess, or on nothing: working with an assumption does not make it a fact."""
    roots = {fact.ref for fact in facts.values() if _is_a_guess(fact)}
    others = (fact for fact in facts.values() if fact.kind in _CARRIERS)
    edges = [Edge(fact.ref, Relation.DEPENDS_ON, ref) for fact in others for ref in fact.linked(Relation.DEPENDS_ON)]
    for claim in claims:
        if claim.fields["basis"] == Basis.CALCULATED and not claim.fields.get("confirmed_by"):
            inputs = claim.linked(Relation.DEPENDS_ON)
            edges += [Edge(claim.ref, Relation.DEPENDS_ON, ref) for ref in inputs]
            if not any(facts[ref].kind in _GROUNDS for ref in inputs):
                roots.add(claim.ref)
    return roots | reach(edges, dict.fromkeys(roots)).keys()


def _is_a_guess(fact: Fact) -> bool:
    if fact.kind == Kind.CLAIM:
        return fact.status != Status.CURRENT or fact.fields["basis"] == Basis.ASSUMED
    if fact.kind == Kind.QUESTION:
        return "answer" not in fact.fields
    return fact.kind in (Kind.HYPOTHESIS, Kind.OBSERVATION) and fact.status in _NOT_KNOWN


def _unread(subject: str, field: str) -> Reading:
    return Reading(subject, field, doubt="Nothing on record gives it.")


def _read(subject: str, field: str, claims: list[Fact], infirm: set[str]) -> Reading:
    # An agent that found no value contradicts nobody. A person who says that there is none does.
    counted = [c for c in claims if c.ref not in infirm and (value_of(c) is not None or c.person)]
    if vouched := [claim for claim in counted if _vouched_by(claim)]:
        # Only a document that came after a person's word can dispute it.
        seen = max(claim.fields.get("sources_before", 0) for claim in vouched)
        newer = [c for c in counted if any(ref_order(ref)[1] > seen for ref in c.linked(Relation.CITES))]
        counted = [*vouched, *(claim for claim in newer if not _vouched_by(claim))]
    if not counted:
        return Reading(subject, field, claims[::-1], doubt=_why_not_counted(claims[-1]))
    refs = {claim.ref for claim in counted}
    ordered = [*counted, *(claim for claim in claims if claim.ref not in refs)]
    said = [value_of(claim) for claim in counted]
    # The fullest spelling, so that a bare number cannot stand between two currencies.
    value = max(said, key=lambda one: one is not None and values.currency_of(one) is not None)
    if not all(agree(value, other) for other in said):
        return Reading(subject, field, ordered, doubt="The claims about it disagree.")
    doubt = "" if value is not None else "It is not stated."
    return Reading(subject, field, ordered, value, doubt, _vouched_by(counted[0]))


def agree(one: values.Value | None, other: values.Value | None) -> bool:
    return one is other if one is None or other is None else values.same(one, other)


def _vouched_by(claim: Fact) -> str:
    return str(claim.fields.get("confirmed_by") or claim.person)


def _why_not_counted(claim: Fact) -> str:
    if claim.status != Status.CURRENT:
        return claim.problem
    if claim.fields["basis"] == Basis.ASSUMED:
        return "It is only assumed."
    return "No value was found." if value_of(claim) is None else "It is calculated from something that is not known."


def _column(criterion: Fact, readings: Mapping[str, Mapping[str, Reading]]) -> dict[str, Cell]:
    field = criterion.fields["rule"]["field"]
    key = values.field_key(field)
    column = {subject: own.get(key) or _unread(subject, field) for subject, own in readings.items()}
    currencies = {values.currency_of(r.value) for r in column.values() if r.value is not None} - {None}
    return {subject: _judge(criterion, reading, len(currencies) > 1) for subject, reading in column.items()}


def _judge(criterion: Fact, reading: Reading, mixed_currencies: bool) -> Cell:
    if reading.value is None:
        return Cell(reading, criterion, Verdict.UNCONFIRMED, reading.doubt)
    op, wanted = criterion.fields["rule"]["op"], criterion.fields["rule"]["value"]
    if values.currency_of(reading.value):
        # A rule of "at most 15000" under the words "at most €15,000" is in euros.
        limits = [
            values.with_currency(limit, values.currency_in_quote(limit, criterion.text))
            for limit in (wanted if op == "in" else [wanted])
        ]
        if mixed_currencies and not all(map(values.currency_of, limits)):
            why = "The amounts are in different currencies, and the rule names none."
            return Cell(reading, criterion, Verdict.UNCONFIRMED, why)
        wanted = limits if op == "in" else limits[0]
    try:
        return Cell(reading, criterion, Verdict.MET if values.holds(reading.value, op, wanted) else Verdict.FAILED)
    except values.Incomparable as reason:
        return Cell(reading, criterion, Verdict.UNCONFIRMED, str(reason))
