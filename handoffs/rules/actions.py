"""Which verbs a task's permissions cover, and when an action's outcome is still open."""

from collections.abc import Iterable, Mapping
from fnmatch import fnmatchcase
from typing import Any

from handoffs.rules.facts import Fact
from handoffs.rules.kinds import Kind, Status
from handoffs.rules.secrets.marks import PURGED

IN_FLIGHT = frozenset({Status.ISSUED, Status.UNKNOWN})
UNDER_WAY = frozenset({Status.AWAITING_APPROVAL, Status.APPROVED, *IN_FLIGHT})
DISPUTED = "Its receipts disagree."
FORBIDDEN = "Its verb is forbidden."
# Marks an approval that came from allowing the verb for the whole task, and goes if that does.
WITH_ITS_VERB = "approved_with_verb"


def permission_for(verb: str, permissions: Iterable[Fact]) -> Fact | None:
    """The one in force that decides. Forbidding wins, however narrowly something else allows."""
    in_force = (fact for fact in permissions if fact.status == Status.CURRENT)
    covering = [fact for fact in in_force if covers(fact.fields["verb"], verb)]
    return min(covering, key=lambda fact: fact.fields["effect"] != "forbid", default=None)


def covers(pattern: str, other: str) -> bool:
    """Whether a permission's verb takes in a verb, or all that another pattern does: only a `*` matches a `*`."""
    return fnmatchcase(other.casefold(), pattern.casefold())


def without_approval(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if name not in ("approved_by", WITH_ITS_VERB)}


def unsettled(fact: Fact) -> bool:
    return fact.kind == Kind.ACTION and (fact.status in IN_FLIGHT or fact.problem == DISPUTED)


def standing_receipt(fields: Mapping[str, Any]) -> dict[str, Any]:
    """The latest that gives the outcome which stands."""
    return dict(next(receipt for receipt in fields["receipts"][::-1] if receipt["outcome"] == fields["outcome"]))


def same_deed(one: Mapping[str, Any], other: Mapping[str, Any]) -> bool:
    """Of two actions' fields and texts, whatever their keys. One command is one deed, however it is described."""
    alike = {name for name in ("verb", "target", "command", "text") if one.get(name) == other.get(name)}
    return {"verb", "target"} <= alike and ("text" in alike or ("command" in alike and bool(one.get("command"))))


def might_repeat(earlier: Fact, verb: str, target: str | None) -> bool:
    """Only two different targets show that two actions with one verb are not the same deed."""
    other = earlier.fields.get("target")
    differ = bool(target and other and PURGED not in other and target.strip().casefold() != other.strip().casefold())
    return earlier.fields["verb"].casefold() == verb.casefold() and not differ
