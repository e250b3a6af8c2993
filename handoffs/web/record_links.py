"""What a person can do about a record on a page of its own, rather than in a panel."""

from collections.abc import Iterator
from typing import NamedTuple

from handoffs.reads.actors import Actor
from handoffs.rules import access
from handoffs.rules.facts import Fact
from handoffs.rules.kinds import REQUIREMENTS, Kind, Status
from handoffs.web.claims import Claim


class Link(NamedTuple):
    name: str
    label: str
    path: str  # from the task's page


DOCUMENTS = Link("documents", "Go to the documents", "documents/")
COMPARISON = Link("comparison", "See the comparison", "comparison/")
BUDGET = Link("budget", "Change the budget", "requirements/edit/#budget")


def offered(fact: Fact, actor: Actor) -> Iterator[Link]:
    if fact.kind == Kind.SOURCE:
        yield Link("download", "Download", f"documents/{fact.ref}/download/")
    if not fact.live:
        return
    if fact.kind == Kind.SOURCE and fact.status != Status.WITHDRAWN:
        yield Link("withdraw", "Withdraw", f"documents/{fact.ref}/withdraw/")
    if fact.kind == Kind.REQUEST and actor.may(access.REVISE):
        yield Link("revise", "Make the change", f"requirements/edit/?message={fact.ref}")
    if fact.kind in REQUIREMENTS and fact.status == Status.CURRENT and actor.may(access.REVISE):
        yield Link("edit", "Change or remove", f"requirements/edit/#row-{fact.ref}")
    if fact.kind == Kind.CLAIM:
        claim = Claim(fact)
        if fact.status == Status.NEEDS_REVIEW:
            yield Link("review", "Review it", claim.path)
        if claim.in_a_cell and actor.may(access.ATTEST):
            yield Link("correct", "Change the value", claim.cell_path)
