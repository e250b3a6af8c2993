"""A purchase that is delegated twice over: one answer is in, with a value that has no source, and one is still out."""

from typing import Any

from handoffs.config.demo.agent import Agent
from handoffs.reads.record_types import versions_of
from handoffs.writes import completions, delegations, record_types, sources, tasks
from handoffs.writes.ledger import Caller
from handoffs.writes.schemas.base import parse
from handoffs.writes.schemas.delegations import Completion, NewDelegation
from handoffs.writes.schemas.record_types import NewType
from handoffs.writes.schemas.tasks import NewTask, TaskPatch

TITLE = "Demo: buy the winter's flour"
TYPE = "demo-purchase"
_TASK = {
    "title": TITLE,
    "goal": "Example Bakery has 12 tonnes of bread flour on order, for at most €9,000.",
    "constraints": ["Place no order before the buyer has seen the split between the mills."],
    "allow": ["quote.request"],
    "forbid": ["payment.send"],
    "budget": {"steps": 300},
    "review": "always",
}
_NUMBER = {"type": "number"}
_SUPPLIER = {
    "type": "object",
    "required": ["name", "share_percent", "price", "terms_days"],
    "properties": {"name": {"type": "string"}, "share_percent": _NUMBER, "price": _NUMBER, "terms_days": _NUMBER},
}
_TYPE = {
    "ask_schema": {
        "type": "object",
        "required": ["item", "tonnes", "budget"],
        "properties": {"item": {"type": "string"}, "tonnes": _NUMBER, "budget": _NUMBER},
    },
    "result_schema": {
        "type": "object",
        "required": ["suppliers", "total"],
        "properties": {"suppliers": {"type": "array", "minItems": 1, "items": _SUPPLIER}, "total": _NUMBER},
    },
    "gates": [
        {"field": "suppliers[].share_percent", "op": "<=", "value": 60, "text": "No supplier has more than 60%."},
        {"field": "suppliers[].terms_days", "op": ">=", "value": 30, "text": "Each gives at least 30 days to pay."},
        {"field": "total", "op": "<=", "value_from": "budget", "text": "The total is within the budget."},
    ],
}
_ASK = {"item": "Bread flour, in 25 kg sacks", "tonnes": 12, "budget": 9000, "currency": "EUR"}
_MADEUP = """\
Madeup Mills: a made-up quote for Example Bakery

We can supply 7.2 tonnes of bread flour, which is 60% of your order, for 4,896 EUR.
Payment is due 45 days after delivery.
"""
_FICTIVE = """\
Fictive Flour: a made-up quote for Example Bakery

We can supply 4.8 tonnes of bread flour, which is 40% of your order, for 3,456 EUR.
Our usual terms apply.
"""
_RESULT = {
    "suppliers": [
        {"name": "Madeup Mills", "share_percent": 60, "price": 4896, "terms_days": 45},
        {"name": "Fictive Flour", "share_percent": 40, "price": 3456, "terms_days": 30},
    ],
    "total": 8352,
    "first_delivery": "Within two weeks",
}


def create(person: Caller) -> None:
    """Every child has had its first run, which needs no review, so a visitor's own runner starts on none."""
    if not versions_of(person.actor.project_id, TYPE).exists():
        record_types.define(person.actor, TYPE, parse(NewType, _TYPE))
    orchestrator = _Delegator(person, tasks.create(person, parse(NewTask, _TASK)).body["id"], "demo orchestrator")
    orchestrator.start(lease="7d")
    purchase = {"type": TYPE, "ask": _ASK}
    coordinator = orchestrator.delegate(
        "demo coordinator", "Arrange the flour and its delivery.", "6d", 200, **purchase
    )
    sourcing = coordinator.delegate("demo sourcing agent", "Split the flour order between mills.", "3d", 80, **purchase)
    freight = coordinator.delegate(
        "demo freight agent",
        "Get a price for carrying the flour to the bakery.",
        "4d",
        40,
        ask={"pallets": 12, "deliver_to": "1 Example Street, Nowhere"},
        distinct_from=["T1"],
    )
    freight.shell("carriers --pallets 12", output="Pretend Haulage\nSample Freight\n")
    for child, title in ((coordinator, "arrange"), (sourcing, "source"), (freight, "carry")):
        tasks.edit(person, child.task, TaskPatch(title=f"Demo: {title} the flour"))
    _source(sourcing)
    coordinator.add("next_check", "Ask Fictive Flour what its usual terms are, before the 30 days are relied on.")
    coordinator.hand_off("The split between the mills is in. The price of the freight is still out.")


class _Delegator(Agent):
    def delegate(self, to: str, text: str, deadline: str, steps: int, **terms: Any) -> "_Delegator":
        """Returns the delegate, at work."""
        asked = {"to": to, "text": text, "deadline": deadline, "budget": {"steps": steps}, **terms}
        child = delegations.delegate(self.caller, self.task, parse(NewDelegation, asked)).body["task"]
        delegate = _Delegator(self.caller, child, to)
        delegate.start(lease=deadline)
        return delegate


def _source(agent: Agent) -> None:
    for name, quote in (("madeup-mills.txt", _MADEUP), ("fictive-flour.txt", _FICTIVE)):
        sources.upload(agent.caller, agent.task, name, quote.encode())
    agent.shell("quotes fetch madeup-mills", "quotes fetch fictive-flour")

    def stated(text: str, source: str, quote: str) -> str:
        return agent.add("claim", text, basis="stated", source=source, quote=quote)

    madeup = stated("Madeup Mills offers 60% for €4,896.", "madeup-mills.txt", "60% of your order, for 4,896 EUR")
    terms = stated("Madeup Mills gives 45 days.", "madeup-mills.txt", "Payment is due 45 days after delivery")
    fictive = stated("Fictive Flour offers 40% for €3,456.", "fictive-flour.txt", "40% of your order, for 3,456 EUR")
    guess = agent.add("claim", "“Usual terms” probably means 30 days.", basis="assumed")
    total = agent.add("claim", "The two prices add up to €8,352.", basis="calculated", depends_on=[madeup, fictive])
    cites = {"suppliers.0.terms_days": [terms], "suppliers.1.terms_days": [guess], "total": [total]}
    for at, offer in enumerate((madeup, fictive)):
        cites |= {f"suppliers.{at}.{name}": [offer] for name in ("name", "share_percent", "price")}
    answer = parse(Completion, {"outcome": "completed", "result": _RESULT, "cites": cites})
    completions.complete(agent.caller, agent.task, answer)
