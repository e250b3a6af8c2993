"""Plain copies of a task and its records: all that the handover and the findings may look at."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from handoffs.rules.kinds import RETIRED, Kind, Relation, Status


@dataclass(frozen=True, slots=True)
class Fact:
    ref: str
    kind: str
    text: str
    status: str
    person: str = ""  # who wrote it; empty for an agent's or an imported record
    imported: bool = False
    pinned: bool = False
    paths: Sequence[str] = ()
    roles: Sequence[str] = ()
    fields: Mapping[str, Any] = field(default_factory=dict)
    links: Mapping[str, Sequence[str]] = field(default_factory=dict)
    origin: str = ""  # the first ref in its line of replacements
    runs_before: int = 0
    problem: str = ""  # why it has its status, in the server's words

    @property
    def live(self) -> bool:
        return self.status not in RETIRED

    @property
    def citable(self) -> bool:
        """An earlier attempt still happened, though a later check has taken its place."""
        return self.live or (self.kind == Kind.CHECK and self.status == Status.SUPERSEDED)

    @property
    def failed(self) -> bool:
        return self.kind == Kind.CHECK and self.fields["exit_code"] != 0

    @property
    def suggested(self) -> bool:
        return self.kind == Kind.NEXT_CHECK and self.status == Status.CURRENT

    def linked(self, *relations: Relation) -> list[str]:
        return [ref for relation in relations for ref in self.links.get(relation, ())]


@dataclass(frozen=True)
class Brief:
    """What one agent role's handover is made from."""

    task: str
    revision: int
    facts: Mapping[str, Fact]  # the live records of every role, and whatever they cite
    max_tokens: int
    role: str = "main"
    role_paths: Sequence[str] = ()
    budget: Mapping[str, float] = field(default_factory=dict)
    check_command: str = ""
    dealt_with: int = 0  # how many completed delegations have been closed
    delegation_text: int | None = None  # if set, a delegation is only its status and this many characters
    whole_snapshots: bool = False  # whether a recovery's line holds its snapshot, or the command that fetches it

    def own(self) -> list[Fact]:
        return [fact for fact in self.facts.values() if fact.live and applies_to(fact.roles, self.role)]

    def standing(self, fact: Fact, *relations: Relation) -> list[Fact]:
        """What a record cites, without what has since been closed or replaced."""
        return [self.facts[ref] for ref in fact.linked(*relations) if self.facts[ref].citable]


def applies_to(roles: Sequence[str], role: str) -> bool:
    return not roles or role in roles
