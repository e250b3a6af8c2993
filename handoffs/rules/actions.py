"""Which verbs a task's permissions cover, and when an action's outcome is still open."""

from collections.abc import Iterable, Mapping
from fnmatch import fnmatchcase
from typing import Any

from handoffs.rules.facts import Fact
from handoffs.rules.kinds import Kind, Status

IN_FLIGHT = frozenset({Status.ISSUED, Status.UNKNOWN})
UNDER_WAY = frozenset({Status.AWAITING_APPROVAL, Status.APPROVED, *IN_FLIGHT})
DISPUTED = "Its receipts disagree."


def permission_for(verb: str, permissions: Iterable[Fact]) -> Fact | None:
    """The one in force that decides. Forbidding wins, however narrowly something else allows."""
    in_force = (fact for fact in permissions if fact.status == Status.CURRENT)
    covering = [fact for fact in in_force if fnmatchcase(verb.casefold(), fact.fields["verb"].casefold())]
    return min(covering, key=lambda fact: fact.fields["effect"] != "forbid", default=None)


def unsettled(fact: Fact) -> bool:
    return fact.kind == Kind.ACTION and (fact.status in IN_FLIGHT or fact.problem == DISPUTED)


def standing_receipt(fields: Mapping[str, Any]) -> dict[str, Any]:
    """The latest that gives the outcome which stands."""
    return dict(next(receipt for receipt in fields["receipts"][::-1] if receipt["outcome"] == fields["outcome"]))


def might_repeat(earlier: Fact, verb: str, target: str | None) -> bool:
    """Only two different targets show that two actions with one verb are not the same deed."""
    other = earlier.fields.get("target")
    differ = bool(target and other and target.strip().casefold() != other.strip().casefold())
    return earlier.fields["verb"].casefold() == verb.casefold() and not differ
