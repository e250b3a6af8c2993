"""Holds a claim, or an observation, against the document or the records that it cites."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

from handoffs.formats.documents import place_at
from handoffs.models import Link, Record
from handoffs.reads import dependencies, sources
from handoffs.rules import values
from handoffs.rules.dependencies import SELF_REPORTING, cause_of
from handoffs.rules.kinds import MISSING, Basis, Kind, Relation, Status
from handoffs.rules.refusals import Invalid
from handoffs.rules.times import parse_time
from handoffs.writes import rows
from handoffs.writes.change import Change

_FOUND = ("version", "span", "found_at", "currency")
_MOST_NAMED = 10
_NEIGHBOUR = 30  # characters
_WORD_BEFORE = re.compile(r"(?:\S+[^\S\n]+)?\S*\Z")
_WORD_AFTER = re.compile(r"\S*(?:[^\S\n]+\S+|\s+(?:19|20)\d\d\b)?")


class Standing(NamedTuple):
    status: str
    problem: str = ""
    found: dict[str, Any] = {}


class Examiner:
    """Looks each document up once, however many claims in one write cite it."""

    def __init__(self, change: Change) -> None:
        self.task = change.task
        self._latest: dict[str, Record] = {}
        self._contents: dict[str, sources.Content] = {}

    def latest(self, name: str, field: str = "source") -> Record:
        if name not in self._latest:
            source = sources.versions_of(self.task, name).first()
            if source is None:
                known = ", ".join(map(repr, list(sources.documents_of(self.task))[:_MOST_NAMED]))
                advice = f"It has: {known}." if known else "Upload it first, with `handoffs upload`."
                raise Invalid({field: f"This task has no document {name!r}. {advice}"})
            self._latest[name] = source
        return self._latest[name]

    def standing(self, record: Record, source: Record | None, inputs: Sequence[Record]) -> Standing:
        cited = self._against_document(record, source) if source else Standing(Status.CURRENT)
        if cited.status != Status.CURRENT or record.fields.get("basis", Basis.STATED) == Basis.STATED:
            return cited
        derived = self._against_inputs(record, inputs)
        return derived._replace(found=derived.found | cited.found)

    def _against_inputs(self, record: Record, inputs: Sequence[Record]) -> Standing:
        for given in inputs:
            under = self._undermined.get(given.ref) if given.kind not in SELF_REPORTING else None
            cause = cause_of(given.kind, given.status) or (under and cause_of(under.kind, under.status))
            if cause and given.ref != record.supersedes:
                return Standing(Status.MISSING_SOURCE if cause.missing else Status.NEEDS_REVIEW, cause.text)
        return _calculation(record, inputs) if record.fields["basis"] == Basis.CALCULATED else Standing(Status.CURRENT)

    @cached_property
    def _undermined(self) -> dict[str, dependencies.Target]:
        return dependencies.Graph(self.task).undermined()

    def _against_document(self, record: Record, source: Record) -> Standing:
        found, quote = {"version": source.fields["version"]}, record.fields.get("quote")
        if source.status in (*MISSING, Status.CLOSED):
            return Standing(*fate_of_claims(source), found)
        if not quote:
            return Standing(Status.CURRENT, "", found)
        content = self._contents.get(source.ref) or self._contents.setdefault(source.ref, sources.content_of(source))
        span = content.searchable.find(quote)
        if span is None and not source.fields.get("scanned"):
            return Standing(Status.UNSUPPORTED, "The quote is not in the document.", found)
        if span:
            found |= {"span": list(span), "found_at": place_at(content.places, span[0])}
        if record.fields.get("basis", Basis.STATED) == Basis.STATED:
            value, passage = record.fields.get("value"), _with_neighbours(content.text, *span) if span else quote
            if problem := _not_in_quote(record, quote) or _not_in_quote(record, passage):
                return Standing(Status.UNSUPPORTED, problem, found)
            if value is not None and (currency := values.currency_in_quote(value, passage)):
                found["currency"] = currency
        if span is None:
            return Standing(Status.NEEDS_REVIEW, "The quote could not be checked: it may be in a scan.", found)
        return Standing(Status.CURRENT, "", found)


def fate_of_claims(latest: Record) -> tuple[str, str]:
    """The status and problem of those that cite a document which has been replaced, withdrawn or lost."""
    if latest.status == Status.CURRENT:
        return Status.NEEDS_REVIEW, "Its document has a new version."
    unreadable = latest.status == Status.MISSING_SOURCE
    return Status.MISSING_SOURCE, "Its document cannot be read." if unreadable else "Its document was withdrawn."


def _with_neighbours(text: str, start: int, end: int) -> str:
    """A quote may stop just short of its figure's currency or year."""
    before = _WORD_BEFORE.search(text[max(0, start - _NEIGHBOUR) : start])
    after = _WORD_AFTER.match(text[end : end + _NEIGHBOUR])
    return f"{before[0] if before else ''}{text[start:end]}{after[0] if after else ''}"


def _not_in_quote(record: Record, quote: str) -> str:
    value = record.fields.get("value")
    worded = isinstance(value, str) and values.sort_of(value) == "text"
    if value is not None and (
        values.missing_figures(str(value), quote) if worded else not values.in_quote(value, quote)
    ):
        return "Its value is not in its quote."
    # The figure in "Supplier 2" or "offer 2027.pdf" is part of a name.
    named = " ; ".join([quote, *(record.fields.get(name, "") for name in ("subject", "source", "locator"))])
    missing = values.missing_figures(record.text, named)
    if value is not None:
        # Beside its value, a claim may mention the limit that it is held against. It may not give another instead.
        gives_value = values.sort_of(value) in ("number", "amount", "date") and values.in_quote(value, record.text)
        missing = [] if gives_value else [figure for figure in missing if values.sort_of(figure) in ("amount", "date")]
    return "It gives a number or date that is not in its quote." if missing else ""


def _calculation(record: Record, inputs: Sequence[Record]) -> Standing:
    value = record.fields.get("value")
    if any(given.status == Status.UNSUPPORTED for given in inputs):
        return Standing(Status.UNSUPPORTED, "It is calculated from a claim that is unsupported.")
    if value is None or values.sort_of(value) != "number":
        return Standing(Status.CURRENT)
    currencies = {code for given in inputs if (code := _currency_of(given))}
    if len(currencies) > 1:
        return Standing(Status.NEEDS_REVIEW, "It is calculated from amounts in different currencies, and names none.")
    return Standing(Status.CURRENT, "", {"currency": currencies.pop()} if currencies else {})


def _currency_of(claim: Record) -> str | None:
    value = claim.fields.get("value")
    return None if value is None else values.currency_of(value) or claim.fields.get("currency")


def examine_new(examiner: Examiner, record: Record, inputs: Sequence[Record], place: str) -> list[Link]:
    """Gives an unsaved record its standing. Returns its link to the version that it cites."""
    latest = examiner.latest(record.fields["source"], f"{place}source") if "source" in record.fields else None
    source = _version_read(record, latest, f"{place}version")
    record.status, record.problem, found = examiner.standing(record, source, inputs)
    if latest and source != latest and record.status != Status.UNSUPPORTED:
        record.status, record.problem = fate_of_claims(latest)
    record.fields |= found | ({"source": source.text} if source else {})
    if record.status != Status.CURRENT:
        record.due_at = None
    return [Link(record=record, relation=Relation.CITES, target=source)] if source else []


def _version_read(record: Record, latest: Record | None, field: str) -> Record | None:
    number = record.fields.get("version")
    if number is None or (latest and latest.fields["version"] == number):
        return latest
    read = latest and sources.versions_of(record.task, latest.text).filter(source_version__version=number).first()
    if not read:
        raise Invalid({field: f"Its source has no version {number}."})
    return read


def examine_again(change: Change, examiner: Examiner, record: Record, **fields: Any) -> None:
    """Against the latest version. One that has lost its quote keeps the old passage, for a person to compare."""
    links = list(record.links.select_related("target").defer("target__output"))
    source = examiner.latest(record.fields["source"]) if "source" in record.fields else None
    inputs = [link.target for link in links if link.relation == Relation.DEPENDS_ON]
    status, problem, found = examiner.standing(record, source, inputs)
    if record.fields.get("span") and "span" not in found:
        if status == Status.UNSUPPORTED:
            status, problem = Status.NEEDS_REVIEW, "The quote is not in the new version of its document."
        rows.amend(change, record, "recheck", status=status, problem=problem)
        return
    # The words around a quote may have changed its meaning, so a person's confirmation is of one version.
    lapsed = () if found.get("version") == record.fields.get("version") else ("confirmed_by",)
    kept = {name: value for name, value in record.fields.items() if name not in (*_FOUND, *lapsed)}
    stand(change, record, "recheck", Standing(status, problem, kept | found | fields), source)


def stand(change: Change, record: Record, verb: str, standing: Standing, source: Record | None) -> None:
    """Saves a standing, whose `found` holds all the record's fields, and has the record cite that version."""
    cited = list(record.links.filter(relation=Relation.CITES).select_related("target"))
    moves = source is not None and [link.target_id for link in cited] != [source.pk]
    due = record.kind == Kind.OBSERVATION and standing.status == Status.CURRENT
    rows.amend(
        change,
        record,
        verb,
        status=standing.status,
        problem=standing.problem,
        fields=standing.found,
        links=[Link(record=record, relation=Relation.CITES, target=source)] if source and moves else [],
        dropped=cited if moves else [],
        due_at=parse_time(standing.found["recheck"], change.now) if due else None,
    )
