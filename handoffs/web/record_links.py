"""What a person can do about a record on a page of its own, rather than in a panel."""

from collections.abc import Iterator
from typing import NamedTuple

from handoffs.rules import access
from handoffs.rules.facts import Fact
from handoffs.rules.kinds import REQUIREMENTS, Kind, Status
from handoffs.web.act import revisable
from handoffs.web.claims import Claim
from handoffs.web.visit import Visit


class Link(NamedTuple):
    name: str
    label: str
    path: str  # from the task's page
    above: bool = False  # or from that of its parent


DOCUMENTS = Link("documents", "Go to the documents", "documents/")
COMPARISON = Link("comparison", "See the comparison", "comparison/")
BUDGET = Link("budget", "Change the budget", "requirements/edit/#budget")
DELEGATIONS = Link("delegations", "See the tree", "delegations/")
PARENT = Link("edit", "Change it in the parent task", "requirements/", above=True)
PARENTS_BUDGET = Link("budget", "See the parent's budget", "requirements/#budget", above=True)


def offered(fact: Fact, to: Visit) -> Iterator[Link]:
    actor, may_revise = to.actor, to.actor.may(access.REVISE) and revisable(to.task)
    if fact.kind == Kind.DELEGATION:
        yield DELEGATIONS
    if fact.kind == Kind.SNAPSHOT:
        yield Link("snapshot", "Compare or recover", f"snapshots/{fact.ref}/")
    if fact.kind == Kind.SOURCE:
        yield Link("download", "Download", f"documents/{fact.ref}/download/")
    if not fact.live:
        return
    if fact.kind == Kind.SOURCE and fact.status != Status.WITHDRAWN:
        yield Link("withdraw", "Withdraw", f"documents/{fact.ref}/withdraw/")
    if fact.kind == Kind.REQUEST and may_revise:
        yield Link("revise", "Make the change", f"requirements/edit/?message={fact.ref}")
    if "inherited" in fact.fields:
        yield from [PARENT] if may_revise else []
    elif fact.kind in REQUIREMENTS and fact.status == Status.CURRENT and may_revise:
        yield Link("edit", "Change or remove", f"requirements/edit/#row-{fact.ref}")
    if fact.kind == Kind.CLAIM:
        claim = Claim(fact)
        if fact.status == Status.NEEDS_REVIEW:
            yield Link("review", "Review it", claim.path)
        if claim.in_a_cell and actor.may(access.ATTEST):
            yield Link("correct", "Change the value", claim.cell_path)
