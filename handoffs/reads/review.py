"""What a reviewer needs beside the handoff itself: earlier versions, and the evidence behind a ref."""

from dataclasses import dataclass
from datetime import datetime

from handoffs.models import Handoff, Person, Record, Task
from handoffs.reads import handoffs, records
from handoffs.rules.facts import Fact
from handoffs.rules.kinds import Kind, Relation, Status, slot_of

_CHART_ATTEMPTS = 20
_AROUND_QUOTE = 200
_MOST_CITING = 20
_MOST_QUESTIONS = 20


@dataclass(frozen=True)
class Passage:
    """A quote inside the output that it was taken from."""

    ref: str
    before: str
    quote: str
    after: str


@dataclass(frozen=True)
class Evidence:
    record: Record
    fact: Fact
    passage: Passage | None
    cited_by: list[str]


def last_looked_at(person: Person, handoff: Handoff) -> Handoff | None:
    earlier = handoffs.newest_first(handoff.task, handoff.role).filter(number__lt=handoff.number)
    return earlier.filter(looks__person=person).first()


def scored_attempts(task: Task) -> list[Record]:
    command = task.agreed_check.get("command")
    attempts = records.attempts(task, slot_of(Kind.CHECK, command), _CHART_ATTEMPTS) if command else []
    return [attempt for attempt in attempts if attempt.fields.get("score") is not None]


def facts_of(found: list[Record], now: datetime) -> list[Fact]:
    links = records.links_of(found)
    return [records.fact_of(record, links.get(record.pk, {}), now) for record in found]


def unanswered(task: Task, now: datetime) -> list[Fact]:
    """The open ones first. A late answer is taken too, so those past their deadline follow."""
    asked = records.live_of(task, Kind.QUESTION).exclude(status=Status.ANSWERED)
    facts = [records.fact_of(question, {}, now) for question in asked]
    return sorted(facts, key=lambda fact: fact.status != Status.OPEN)[:_MOST_QUESTIONS]


def answered(task: Task) -> list[Record]:
    """The latest to be asked comes first."""
    return list(records.live_of(task, Kind.QUESTION).filter(status=Status.ANSWERED).order_by("-pk")[:_MOST_QUESTIONS])


def flagged_but_left_out(handoff: Handoff, now: datetime) -> dict[str, Fact]:
    refs = {finding["ref"] for finding in handoff.findings}.intersection(handoff.left_out)
    found = list(records.by_ref(handoff.task.records.defer("output"), filter(None, refs)).values())
    return {fact.ref: fact for fact in facts_of(found, now)}


def evidence(record: Record, now: datetime) -> Evidence:
    (fact,) = facts_of([record], now)
    citing = record.backlinks.filter(record__live=True).order_by("record_id").values_list("record__ref", flat=True)
    return Evidence(record, fact, _passage(record), list(dict.fromkeys(citing[:_MOST_CITING])))


def _passage(record: Record) -> Passage | None:
    quote = record.fields.get("quote")
    if not quote:
        return None
    for link in record.links.filter(relation=Relation.DEPENDS_ON, target__kind=Kind.CHECK).select_related("target"):
        before, found, after = link.target.output.partition(quote)
        if found:
            return Passage(link.target.ref, before[-_AROUND_QUOTE:], quote, after[:_AROUND_QUOTE])
    return None
