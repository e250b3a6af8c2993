"""What rests on what, and what becomes of a record when something under it changes."""

from collections import deque
from collections.abc import Iterable, Mapping
from typing import NamedTuple, TypeVar

from handoffs.rules.facts import Fact
from handoffs.rules.kinds import MISSING, RETIRED, Basis, Kind, Relation, Status, kind_name

T = TypeVar("T")
RESTS_ON = (Relation.DEPENDS_ON, Relation.CITES, Relation.NEEDS)
# Putting these away says nothing against what was built on them.
HARMLESS_TO_RETIRE = frozenset(
    {
        Kind.WORK,
        Kind.NEXT_CHECK,
        Kind.QUESTION,
        Kind.REQUEST,
        Kind.PROMPT,
        Kind.DELEGATION,
        Kind.SNAPSHOT,
        Kind.RECOVERY,
    }
)
# These are flagged or reopened when something under them falls. Any other kind shows nothing, and passes it on.
SELF_REPORTING = frozenset({Kind.CLAIM, Kind.WORK})
_TROUBLE: dict[str, str] = {
    Status.SUPERSEDED: "was replaced",
    Status.CLOSED: "was removed",
    Status.REJECTED: "was refused",
    Status.STALE: "went out of date",
    Status.NEEDS_REVIEW: "was put in doubt",
    Status.MISSING_SOURCE: "lost its source",
    Status.WITHDRAWN: "was withdrawn",
    Status.CHANGED: "has changed",
    Status.REFUTED: "was refuted",
}


class Edge(NamedTuple):
    ref: str
    relation: str
    target: str


class Cause(NamedTuple):
    """A sentence that holds no ref and nobody's words, so that it suits a buyer's page and a handover's label."""

    text: str
    missing: bool = False


class Outcome(NamedTuple):
    status: str
    problem: str


LATE_ANSWER = Cause("A question that it rests on has since been answered.")
_REDO = Outcome(Status.OPEN, "The result that it made is out of date.")


def trouble(kind: str, status: str) -> str:
    """Why nothing can rest on such a record any more. Empty while something can."""
    earlier_attempt = kind == Kind.CHECK and status == Status.SUPERSEDED
    if earlier_attempt or (status in RETIRED and kind in HARMLESS_TO_RETIRE):
        return ""
    return _TROUBLE.get(status, "")


def cause_of(kind: str, status: str) -> Cause | None:
    if not (what := trouble(kind, status)):
        return None
    article = "An" if kind[0] in "aeiou" else "A"
    return Cause(f"{article} {kind_name(kind)} that it rests on {what}.", status in MISSING)


def reach(edges: Iterable[Edge], roots: Mapping[str, T]) -> dict[str, T]:
    """Every record that rests on a root, however indirectly, with the value of the nearest one."""
    above: dict[str, list[str]] = {}
    for edge in edges:
        if edge.relation in RESTS_ON:
            above.setdefault(edge.target, []).append(edge.ref)
    reached: dict[str, T] = {}
    waiting = deque(roots.items())
    while waiting:
        ref, value = waiting.popleft()
        for dependent in above.pop(ref, ()):
            if dependent not in reached:
                reached[dependent] = value
                waiting.append((dependent, value))
    return reached


def outcome_for(fact: Fact, cause: Cause, *, by_revision: bool) -> Outcome | None:
    """What a document says stays so whatever is asked for, so only a change to that document touches it."""
    if fact.kind == Kind.RESULT and fact.status == Status.CURRENT:
        return Outcome(Status.STALE, cause.text)
    if fact.kind == Kind.CLAIM and fact.status == Status.CURRENT and fact.fields["basis"] != Basis.STATED:
        return Outcome(Status.MISSING_SOURCE if cause.missing else Status.NEEDS_REVIEW, cause.text)
    if fact.kind == Kind.WORK and fact.status == Status.DONE and by_revision:
        return Outcome(Status.OPEN, cause.text)
    return None


def work_to_redo(edges: Iterable[Edge], stale: set[str], done_work: set[str]) -> dict[str, Outcome]:
    """The work that cites a result as its evidence made it.

    Failing that, it is the work that the result rests on, apart from any that has other evidence to show for itself.
    """
    edges = list(edges)
    shown = [edge for edge in edges if edge.relation == Relation.EVIDENCE and edge.ref in done_work]
    makers = {edge.ref for edge in shown if edge.target in stale}
    unclaimed = stale - {edge.target for edge in shown}
    bare = done_work - {edge.ref for edge in shown}
    makers |= {edge.target for edge in edges if edge.ref in unclaimed and edge.target in bare}
    return dict.fromkeys(makers, _REDO)
