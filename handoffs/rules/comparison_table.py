"""The comparison as rows of text, for a spreadsheet."""

from handoffs.rules import values
from handoffs.rules.comparison import Candidate, Comparison, Reading


def table_of(comparison: Comparison) -> list[list[str]]:
    heading = ["Candidate", "Eligible"]
    for criterion in comparison.criteria:
        rule = criterion.fields["rule"]
        label = values.field_label(rule["field"])
        heading += [label, values.sentence(rule), f"{label}: evidence"]
    for label in map(values.field_label, comparison.other_fields):
        heading += [label, f"{label}: evidence"]
    return [heading, *(_row(candidate, comparison) for candidate in comparison.candidates)]


def _row(candidate: Candidate, comparison: Comparison) -> list[str]:
    row = [candidate.subject, "yes" if candidate.eligible else "no"]
    for cell in candidate.cells:
        row += [_value(cell.reading), str(cell.verdict), _evidence(cell.reading, cell.why)]
    for reading in map(candidate.reading, comparison.other_fields):
        row += [_value(reading), _evidence(reading, reading.doubt)]
    return row


def _value(reading: Reading) -> str:
    return "" if reading.value is None else values.show(reading.value)


def _evidence(reading: Reading, doubt: str) -> str:
    if not reading.claims or reading.value is None:
        return doubt
    fields = reading.claims[0].fields
    if how := fields.get("attested"):
        return f"{doubt} Attested by {reading.confirmed_by}: {how}".lstrip()
    whose = f"Confirmed by {reading.confirmed_by}" if reading.confirmed_by else "The agent's reading"
    if fields.get("source") and fields.get("quote"):
        where = ", ".join(filter(None, [fields["source"], f"version {fields['version']}", fields.get("found_at")]))
        return f"{doubt} {whose}, {fields['basis']} ({where}): “{fields['quote']}”".lstrip()
    return f"{doubt} {whose}, {fields['basis']}: {reading.claims[0].text}".lstrip()
