"""A claim in a buyer's words: what it says, how it was arrived at, and who stands behind it."""

from dataclasses import dataclass
from urllib.parse import urlencode

from handoffs.rules import values
from handoffs.rules.comparison import value_of
from handoffs.rules.facts import Fact
from handoffs.rules.kinds import Basis, Kind, Status

ATTESTED = "attested"


@dataclass(frozen=True)
class Claim:
    """Its paths are relative to the task's page."""

    fact: Fact

    @property
    def basis(self) -> str:
        return ATTESTED if self.fact.fields.get(ATTESTED) else str(self.fact.fields.get("basis", ""))

    @property
    def whose(self) -> str:
        fact = self.fact
        if self.basis == ATTESTED:
            return f"By {fact.person}"
        if fact.status == Status.CURRENT and (person := fact.fields.get("confirmed_by") or fact.person):
            return f"Confirmed by {person}" if self.basis != Basis.ASSUMED else f"By {person}"
        if fact.person or fact.fields.get("confirmed_by"):
            return "Not confirmed as it stands now"
        return "The agent's guess" if self.basis == Basis.ASSUMED else "The agent's reading"

    @property
    def value(self) -> str:
        value = value_of(self.fact)
        return "" if value is None else values.show(value)

    @property
    def in_a_cell(self) -> bool:
        return bool(self.fact.fields.get("subject") and self.fact.fields.get("field"))

    @property
    def title(self) -> str:
        fields = self.fact.fields
        return f"{fields['subject']}: {values.field_label(fields['field'])}" if self.in_a_cell else self.fact.text

    @property
    def place(self) -> str:
        """Only where the server found the quote: an agent's own word for the place is not checked."""
        return ", ".join(filter(None, map(self.fact.fields.get, ("source", "found_at"))))

    @property
    def unconfirmed(self) -> bool:
        """It stands, and all that it lacks is a person's word."""
        fact = self.fact
        standing = fact.kind == Kind.CLAIM and fact.status == Status.CURRENT and self.basis != Basis.ASSUMED
        return standing and not (fact.person or fact.fields.get("confirmed_by"))

    @property
    def path(self) -> str:
        return f"comparison/evidence/{self.fact.ref}/"

    @property
    def cell_path(self) -> str:
        return cell_path(self.fact.fields["subject"], self.fact.fields["field"]) if self.in_a_cell else ""


def cell_path(subject: str, field: str) -> str:
    return f"comparison/cell/?{urlencode({'candidate': subject, 'field': field})}"
