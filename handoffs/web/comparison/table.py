"""The comparison as a page shows it: a line for each candidate, and on it a cell for each rule and other field."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from handoffs.rules import values
from handoffs.rules.comparison import Candidate, Reading, Verdict
from handoffs.web.claims import Claim, cell_path

_TONES = {Verdict.MET: "good", Verdict.FAILED: "bad", Verdict.UNCONFIRMED: "warn"}
_MOST_CLAIMS = 4


@dataclass(frozen=True)
class Cell:
    reading: Reading
    why: str
    verdict: Verdict | None = None  # a field that no rule names has none
    rule: Mapping[str, Any] | None = None

    @property
    def label(self) -> str:
        return values.field_label(self.reading.field)

    @property
    def demand(self) -> str:
        """The rule without its field, such as: on or before 1 Oct 2027."""
        return (
            values.sentence(self.rule).removeprefix(f"{values.field_label(self.rule['field'])} is ")
            if self.rule
            else ""
        )

    @property
    def tone(self) -> str:
        return _TONES[self.verdict] if self.verdict else ""

    @property
    def value(self) -> str:
        return "" if self.reading.value is None else values.show(self.reading.value)

    @property
    def claims(self) -> list[Claim]:
        """The one that gives the value; or, while there is no value, each that has something to say."""
        return [Claim(fact) for fact in self.reading.claims[: 1 if self.value else _MOST_CLAIMS]]

    @property
    def newest(self) -> Claim | None:
        return Claim(newest) if (newest := self.reading.newest) else None

    @property
    def vouched_for(self) -> bool:
        """Only a buyer may overrule what a person stands behind."""
        return any(fact.person or fact.pinned or fact.fields.get("confirmed_by") for fact in self.reading.claims)

    @property
    def about(self) -> str:
        return f"{self.reading.subject}: {self.label}"

    @property
    def path(self) -> str:
        return cell_path(self.reading.subject, self.reading.field)


@dataclass(frozen=True)
class Line:
    subject: str
    eligible: bool
    cells: list[Cell]
    others: list[Cell]

    @property
    def others_on_record(self) -> int:
        return sum(bool(cell.reading.claims) for cell in self.others)

    @property
    def failed(self) -> int:
        return sum(cell.verdict == Verdict.FAILED for cell in self.cells)

    @property
    def unconfirmed(self) -> int:
        return sum(cell.verdict == Verdict.UNCONFIRMED for cell in self.cells)


def line_of(candidate: Candidate, other_fields: Sequence[str]) -> Line:
    cells = [Cell(cell.reading, cell.why, cell.verdict, cell.criterion.fields["rule"]) for cell in candidate.cells]
    others = [Cell(reading, reading.doubt) for reading in map(candidate.reading, other_fields)]
    return Line(candidate.subject, candidate.eligible, cells, others)


def best_first(candidates: Sequence[Candidate]) -> list[Candidate]:
    """The eligible, then those that may yet be, then those that fail a rule."""
    return sorted(candidates, key=lambda one: (not one.eligible, any(c.verdict == Verdict.FAILED for c in one.cells)))
