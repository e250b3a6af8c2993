"""What a handoff remembers of the records it was made from, and when that makes it stale."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from handoffs.rules.facts import Fact
from handoffs.rules.findings import Finding, blocker_in, identities
from handoffs.rules.handover import Handover
from handoffs.rules.kinds import kind_name, status_news
from handoffs.rules.sections import Entry, Section


@dataclass(frozen=True)
class Frozen:
    revision: int
    shown: Sequence[Entry]
    left_out: Sequence[str]
    findings: Sequence[Finding]

    @property
    def refs(self) -> set[str]:
        return {entry.fact.ref for entry in self.shown} | set(self.left_out)


def dump_entries(entries: Iterable[Entry]) -> list[dict[str, Any]]:
    return [
        {"fact": asdict(entry.fact), "section": entry.section.name, "line": entry.line, "essential": entry.essential}
        for entry in entries
    ]


def load_entries(stored: Iterable[Mapping[str, Any]]) -> list[Entry]:
    return [Entry(Fact(**row["fact"]), Section[row["section"]], row["line"], row["essential"]) for row in stored]


def why_stale(frozen: Frozen, revision: int, handover: Handover, findings: Sequence[Finding]) -> str:
    """Empty while the handoff stands. An agent's new optional record does not call the reviewer back."""
    if revision != frozen.revision:
        return f"The requirements are now at revision {revision}."
    if blocker_in(frozen.findings) and handover.fits:
        return "The essentials now fit."
    present = {entry.fact.ref: entry for entry in [*handover.shown, *handover.left_out]}
    # First, because the lines that cite a record change with it, and the reviewer wants the cause.
    if gone := next((entry.fact.ref for entry in frozen.shown if entry.fact.ref not in present), None):
        return f"{gone} was closed or replaced."
    for entry in frozen.shown:
        now = present[entry.fact.ref]
        if now.fact.status != entry.fact.status:
            return f"{entry.fact.ref} {status_news(now.fact.status)}."
        if now.line != entry.line:
            return f"{entry.fact.ref} changed."
    known, shown = frozen.refs, {entry.fact.ref for entry in frozen.shown}
    for ref, entry in present.items():
        if ref not in known and (entry.fact.person or entry.essential):
            return f"The {kind_name(entry.fact.kind)} {ref} is new."
        if ref not in shown and entry.essential:
            return f"{ref} can no longer be left out."
    new = identities(findings) - identities(frozen.findings)
    return next((f"There is a new finding: {f['text']}" for f in findings if (f["code"], f["ref"]) in new), "")


def unshown_news(frozen: Frozen, handover: Handover) -> list[str]:
    """The records written since the handoff was frozen."""
    known = frozen.refs
    return [entry.fact.ref for entry in [*handover.shown, *handover.left_out] if entry.fact.ref not in known]
