"""The kinds of record, their statuses and the links between them."""

import hashlib
from collections import Counter
from collections.abc import Iterable
from enum import StrEnum


class Kind(StrEnum):
    GOAL = "goal"
    ASK = "ask"
    CRITERION = "criterion"
    CONSTRAINT = "constraint"
    PERMISSION = "permission"
    ACTION = "action"
    DELEGATION = "delegation"
    COMPLETION = "completion"
    RECOVERY = "recovery"
    SNAPSHOT = "snapshot"
    REQUEST = "request"
    PROMPT = "prompt"
    QUESTION = "question"
    NEXT_CHECK = "next_check"
    WORK = "work"
    DECISION = "decision"
    RESULT = "result"
    SOURCE = "source"
    CLAIM = "claim"
    OBSERVATION = "observation"
    CHECK = "check"
    HYPOTHESIS = "hypothesis"
    FILE = "file"
    NOTE = "note"


class Status(StrEnum):
    PROPOSED = "proposed"
    CURRENT = "current"
    OPEN = "open"
    BLOCKED = "blocked"
    DONE = "done"
    REFUTED = "refuted"
    CONFIRMED = "confirmed"
    ANSWERED = "answered"
    DEFAULTED = "defaulted"
    EXPIRED = "expired"
    CHANGED = "changed"
    UNSUPPORTED = "unsupported"
    NEEDS_REVIEW = "needs_review"
    MISSING_SOURCE = "missing_source"
    WITHDRAWN = "withdrawn"
    STALE = "stale"
    AWAITING_APPROVAL = "awaiting_approval"
    APPROVED = "approved"
    DECLINED = "declined"
    REFUSED = "refused"
    ISSUED = "issued"
    UNKNOWN = "unknown"
    FAILED = "failed"
    COMPLETED = "completed"
    CANCELLED = "cancelled"
    RELEASED = "released"
    REJECTED = "rejected"
    SUPERSEDED = "superseded"
    CLOSED = "closed"


class Basis(StrEnum):
    """How a claim was arrived at."""

    STATED = "stated"
    CALCULATED = "calculated"
    ASSUMED = "assumed"


class Relation(StrEnum):
    DEPENDS_ON = "depends_on"
    SUPPORTED_BY = "supported_by"
    CONTRADICTED_BY = "contradicted_by"
    SEPARATES = "separates"
    NEEDS = "needs"
    EVIDENCE = "evidence"
    CITES = "cites"


REQUIREMENTS = frozenset({Kind.GOAL, Kind.CRITERION, Kind.CONSTRAINT, Kind.PERMISSION})
# What a result answers to, unless it lists what it rests on.
TERMS = REQUIREMENTS - {Kind.PERMISSION}
# A guess, a plan or a wish proves nothing, so none can be cited for or against anything.
NOT_EVIDENCE = frozenset(
    {Kind.HYPOTHESIS, Kind.NEXT_CHECK, Kind.REQUEST, Kind.PROMPT, Kind.ASK, Kind.SNAPSHOT, Kind.RECOVERY, *REQUIREMENTS}
)
# These have routes of their own, and stay as they were sent.
SENT_APART = frozenset(
    {Kind.SOURCE, Kind.REQUEST, Kind.ACTION, Kind.DELEGATION, Kind.ASK, Kind.COMPLETION, Kind.SNAPSHOT, Kind.RECOVERY}
)
_BEGIN_OPEN = frozenset({Kind.WORK, Kind.QUESTION, Kind.HYPOTHESIS, Kind.REQUEST, Kind.PROMPT})
RETIRED = frozenset({Status.SUPERSEDED, Status.CLOSED, Status.REJECTED})
# Of a source, or of a claim that cites it.
MISSING = frozenset({Status.WITHDRAWN, Status.MISSING_SOURCE})
DOUBTFUL = frozenset({Status.UNSUPPORTED, Status.NEEDS_REVIEW, Status.MISSING_SOURCE})

PREFIXES: dict[str, str] = {
    Kind.GOAL: "G",
    Kind.CRITERION: "R",
    Kind.CONSTRAINT: "C",
    Kind.PERMISSION: "P",
    Kind.ACTION: "A",
    Kind.DELEGATION: "T",
    Kind.ASK: "I",
    Kind.COMPLETION: "E",
    Kind.SNAPSHOT: "Z",
    Kind.RECOVERY: "V",
    Kind.REQUEST: "U",
    Kind.PROMPT: "Y",
    Kind.QUESTION: "Q",
    Kind.NEXT_CHECK: "N",
    Kind.WORK: "W",
    Kind.DECISION: "D",
    Kind.RESULT: "X",
    Kind.SOURCE: "S",
    Kind.CLAIM: "L",
    Kind.OBSERVATION: "O",
    Kind.CHECK: "K",
    Kind.HYPOTHESIS: "H",
    Kind.FILE: "F",
    Kind.NOTE: "M",
}

_NAMES: dict[str, str] = {Kind.NEXT_CHECK: "next check", Kind.WORK: "work item", Kind.SOURCE: "document"}
_NEWS: dict[str, str] = {
    Status.SUPERSEDED: "is now replaced",
    Status.NEEDS_REVIEW: "now needs a review",
    Status.MISSING_SOURCE: "now has no readable source",
}
_PLURALS: dict[str, str] = {Kind.CRITERION: "criteria", Kind.HYPOTHESIS: "hypotheses", Kind.RECOVERY: "recoveries"}


def kind_name(kind: str, count: int = 1) -> str:
    name = _NAMES.get(kind, str(kind))
    return name if count == 1 else _PLURALS.get(kind, f"{name}s")


def count_kinds(kinds: Iterable[str]) -> str:
    counts = Counter(kinds)
    return ", ".join(f"{counts[kind]:,} {kind_name(kind, counts[kind])}" for kind in Kind if counts[kind])


def status_news(status: str) -> str:
    """The end of a sentence that starts with a record."""
    return _NEWS.get(status, f"is now {status.replace('_', ' ')}")


def first_status(kind: str, waiting_on: str | None = None) -> Status:
    if kind in REQUIREMENTS:
        return Status.PROPOSED
    if kind == Kind.WORK and waiting_on:
        return Status.BLOCKED
    return Status.OPEN if kind in _BEGIN_OPEN else Status.CURRENT


def ref_order(ref: str) -> tuple[str, int]:
    """Sorts K9 before K10."""
    prefix = ref.rstrip("0123456789")
    return prefix, int(ref[len(prefix) :] or 0)


def slot_of(kind: str, name: str) -> str:
    """Shared by the checks of one command, or the records of one file, so that the latest supersedes the rest."""
    return hashlib.sha256(f"{kind} {name.strip()}".encode()).hexdigest()[:32]
