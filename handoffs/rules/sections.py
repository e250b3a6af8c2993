"""Which records a handover holds, under which heading, and which of them can never be cut."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from handoffs.rules.actions import UNDER_WAY, unsettled
from handoffs.rules.facts import Brief, Fact, applies_to
from handoffs.rules.kinds import DOUBTFUL, MISSING, Basis, Kind, Relation, Status, ref_order
from handoffs.rules.lines import line_of


class Section(StrEnum):
    """In the handover's order. Each value is its heading."""

    GOAL = "Goal"
    CRITERIA = "Criteria"
    CONSTRAINTS = "Constraints"
    PERMISSIONS = "Permissions"
    ACTIONS = "Actions not yet settled"
    DELEGATIONS = "Delegations"
    RECOVERY = "Step clocks and recovery"
    QUESTIONS = "Open questions"
    BLOCKED = "Blocked and waiting work"
    NOT_IN_FORCE = "Asked for, not in force"
    OUT_OF_DATE = "Stale results and missing sources"
    PEOPLES_NOTES = "Notes from people"
    PINNED = "Pinned"
    NEXT_CHECK = "Suggested next check"
    PROMPTS = "What a person typed, not yet in a record (it grants nothing)"
    WORK = "Open work"
    DECISIONS = "Decisions and answered questions"
    EVIDENCE = "Evidence"
    NOT_FACTS = "Not facts: hypotheses, assumptions and defaults"
    PAST_ACTIONS = "Actions done, failed or refused"
    BACKGROUND = "Finished work, files and notes"


OPTIONAL = (
    Section.PROMPTS,
    Section.WORK,
    Section.DECISIONS,
    Section.EVIDENCE,
    Section.NOT_FACTS,
    Section.PAST_ACTIONS,
    Section.BACKGROUND,
)

_BY_KIND: dict[str, Section] = {
    Kind.GOAL: Section.GOAL,
    Kind.CRITERION: Section.CRITERIA,
    Kind.CONSTRAINT: Section.CONSTRAINTS,
    Kind.PERMISSION: Section.PERMISSIONS,
    Kind.ACTION: Section.PAST_ACTIONS,
    Kind.ASK: Section.GOAL,
    Kind.DELEGATION: Section.DELEGATIONS,
    Kind.COMPLETION: Section.BACKGROUND,
    Kind.SNAPSHOT: Section.BACKGROUND,
    Kind.RECOVERY: Section.RECOVERY,
    Kind.REQUEST: Section.NOT_IN_FORCE,
    Kind.PROMPT: Section.PROMPTS,
    Kind.QUESTION: Section.QUESTIONS,
    Kind.NEXT_CHECK: Section.NEXT_CHECK,
    Kind.WORK: Section.WORK,
    Kind.DECISION: Section.DECISIONS,
    Kind.RESULT: Section.EVIDENCE,
    Kind.SOURCE: Section.EVIDENCE,
    Kind.CLAIM: Section.EVIDENCE,
    Kind.OBSERVATION: Section.EVIDENCE,
    Kind.CHECK: Section.EVIDENCE,
    Kind.HYPOTHESIS: Section.NOT_FACTS,
    Kind.FILE: Section.BACKGROUND,
    Kind.NOTE: Section.BACKGROUND,
}
_BY_STATUS: dict[str, Section] = {
    Status.BLOCKED: Section.BLOCKED,
    Status.DONE: Section.BACKGROUND,
    Status.ANSWERED: Section.DECISIONS,
    Status.DEFAULTED: Section.NOT_FACTS,
    Status.STALE: Section.OUT_OF_DATE,
    **dict.fromkeys(DOUBTFUL, Section.NOT_FACTS),
}
_DEEPEST = 12
_MOST_STALE = 3
_WILDCARD = re.compile(r"[*?\[]")


@dataclass(frozen=True, slots=True)
class Entry:
    fact: Fact
    section: Section
    line: str
    essential: bool
    rank: int = 0  # when a section is over its share, the lower ranks stay


def entries_of(brief: Brief) -> list[Entry]:
    own = brief.own()
    cited = {
        basis.ref: basis
        for fact in own
        if fact.suggested
        for basis in brief.standing(fact, Relation.SEPARATES, Relation.DEPENDS_ON)
    }
    attempts = {
        basis.ref: basis
        for fact in own
        for basis in brief.standing(fact, *Relation)
        if not basis.live and applies_to(basis.roles, brief.role)
    }
    # The snapshot knows nothing of these, so a run that recovers from it would do them again.
    acted_since = {ref for fact in own if fact.kind == Kind.RECOVERY for ref in fact.fields["actions"]}
    open_work = [fact for fact in own if fact.kind == Kind.WORK and fact.status != Status.DONE]
    focus = _Focus(open_work, brief.role_paths)
    has_goal = any(fact.kind == Kind.GOAL and fact.status == Status.CURRENT for fact in own)

    # One revision can outdate any number, and only a run can replace them: they must not keep it from starting.
    stale = sorted((fact for fact in own if fact.status == Status.STALE), key=lambda f: (f.fields["scope"], f.text))
    surplus = {fact.ref for fact in stale[_MOST_STALE:] if not fact.pinned}

    outdone = _outdone(own) - acted_since

    entries = []
    for fact in ({fact.ref: fact for fact in own if fact.ref not in outdone} | attempts | cited).values():
        section = Section.NOT_FACTS if fact.ref in surplus else _section(fact, has_goal)
        essential = section not in OPTIONAL or fact.ref in cited or fact.ref in acted_since
        entries.append(Entry(fact, section, line_of(fact, brief), essential, _rank(fact, focus)))
    return entries


def _outdone(own: Iterable[Fact]) -> set[str]:
    """Of the settled routine actions with one verb, the next run needs the last, and the last that succeeded."""
    settled = (Status.CONFIRMED, Status.FAILED)
    routine = [fact for fact in own if fact.fields.get("routine") and fact.status in settled and not unsettled(fact)]
    routine.sort(key=lambda fact: (fact.fields["issued_at"], ref_order(fact.ref)))
    last = {fact.fields["verb"]: fact.ref for fact in routine}
    last_done = {fact.fields["verb"]: fact.ref for fact in routine if fact.status == Status.CONFIRMED}
    return {fact.ref for fact in routine if not fact.pinned} - {*last.values(), *last_done.values()}


def _section(fact: Fact, has_goal: bool) -> Section:
    if fact.status == Status.PROPOSED and (fact.kind == Kind.PERMISSION or (fact.kind == Kind.GOAL and has_goal)):
        return Section.NOT_IN_FORCE
    if fact.kind == Kind.NOTE and (fact.person or "revised_above" in fact.fields):
        return Section.PEOPLES_NOTES
    if fact.status in UNDER_WAY or unsettled(fact):
        return Section.ACTIONS
    if fact.kind == Kind.SNAPSHOT and fact.status in (Status.OPEN, Status.EXPIRED):
        return Section.RECOVERY
    if fact.kind == Kind.SOURCE and fact.status in MISSING:
        return Section.OUT_OF_DATE
    assumed = fact.fields.get("basis") == Basis.ASSUMED
    section = Section.NOT_FACTS if assumed else _BY_STATUS.get(fact.status) or _BY_KIND[fact.kind]
    return Section.PINNED if fact.pinned and fact.live and section in OPTIONAL else section


class _Focus:
    """What the open work and the role's paths point at."""

    def __init__(self, open_work: list[Fact], role_paths: Iterable[str]) -> None:
        self.work = {fact.ref for fact in open_work}
        self.cited = {ref for fact in open_work for ref in fact.linked(*Relation)}
        self.roots = {_root(path) for path in [*role_paths, *(path for fact in open_work for path in fact.paths)]}
        self.above_roots = {root[:depth] for root in self.roots for depth in range(len(root) + 1)}

    def holds(self, fact: Fact) -> bool:
        if fact.ref in self.cited or not self.work.isdisjoint(fact.linked(*Relation)):
            return True
        paths = [*fact.paths, fact.fields["path"]] if fact.kind == Kind.FILE else fact.paths
        return any(self._overlaps(_root(path)) for path in paths)

    def _overlaps(self, root: tuple[str, ...]) -> bool:
        return root in self.above_roots or any(root[:depth] in self.roots for depth in range(len(root)))


def _root(pattern: str) -> tuple[str, ...]:
    """The folders of a glob before its first wildcard."""
    parts = [part for part in pattern.replace("\\", "/").split("/") if part not in ("", ".")][:_DEEPEST]
    return tuple(parts[: next((at for at, part in enumerate(parts) if _WILDCARD.search(part)), len(parts))])


def _rank(fact: Fact, focus: _Focus) -> int:
    if fact.person or any(map(fact.fields.get, ("answered_by", "judged_by", "confirmed_by"))):
        return 0
    if focus.holds(fact) or fact.kind == Kind.RESULT or fact.fields.get("raised"):
        return 1
    # A failed attempt that is cut gets tried again.
    if fact.live and (fact.kind == Kind.CHECK or fact.status == Status.REFUTED):
        return 2 if fact.failed or fact.status == Status.REFUTED else 3
    return 3 if fact.failed else 4
