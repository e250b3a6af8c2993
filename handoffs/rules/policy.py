"""When a handoff may start a run without a person's look."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import StrEnum

from handoffs.rules.findings import Finding, blocker_in, identities

# After this many runs in a row with nothing new from a person, no runner starts another: agents that keep asking for
# one, or keep waking each other, would otherwise never stop.
MOST_UNATTENDED_RUNS = 20


class Policy(StrEnum):
    ALWAYS = "always"
    FLAGGED = "flagged"
    NEVER = "never"


@dataclass(frozen=True)
class Precedent:
    """What earlier reviews of a task have settled."""

    first_run: bool = False  # no run yet, no import, and nobody has asked for a handoff
    needs_person: bool = False  # one was sent back, or is being corrected, and no person has approved since
    last_digest: str = ""
    last_findings: Sequence[Finding] = ()
    accepted: Collection[tuple[str, str | None]] = ()  # findings that a person has approved


def waiver(policy: str, digest: str, findings: Sequence[Finding], precedent: Precedent) -> str:
    """Why no review is needed; empty when one is."""
    if blocker_in(findings) or precedent.needs_person:
        return ""
    found = identities(findings)
    if digest == precedent.last_digest and found <= identities(precedent.last_findings):
        return "the same text was approved before"
    if precedent.first_run:
        return "it is the task's first run"
    if policy == Policy.NEVER:
        return "this task is never reviewed"
    if policy == Policy.FLAGGED and found <= set(precedent.accepted):
        return "it has no finding that a person has not seen"
    return ""
