"""A comparison of four proposals, left where the buyer has asked for an earlier deadline but not yet confirmed it."""

from typing import Any

from handoffs.config.demo.agent import Agent
from handoffs.config.demo.story import DOCUMENTS, INSTALLED, NEW_DEADLINE, PRICE, TASK, proposals
from handoffs.rules.values import show
from handoffs.writes import messages, records, runs, sources, tasks
from handoffs.writes.ledger import Caller
from handoffs.writes.schemas.base import parse
from handoffs.writes.schemas.records import Evidence, Wording
from handoffs.writes.schemas.runs import RunEnd
from handoffs.writes.schemas.tasks import NewTask

_STATED = [
    ("Fictive Kitchens", PRICE, "€14,650", "The total price is €14,650"),
    ("Fictive Kitchens", INSTALLED, "2027-09-24", "Installation will be complete by 24 September 2027"),
    ("Madeup Ovens", INSTALLED, "2027-10-18", "Our fitters will have the oven installed by 18 October 2027"),
    ("Pretend Catering", PRICE, "€9,900", "Our total price is €9,900"),
    ("Pretend Catering", INSTALLED, "2027-11-26", "The earliest installation date is 26 November 2027"),
    ("Sample Heatworks", PRICE, "€11,800", "The total price comes to €11,800"),
    ("Sample Heatworks", "ships on", "2027-09-06", "The oven ships from our works on 6 September 2027"),
]
_RANKING = """\
Madeup Ovens is the cheapest that meets both requirements: €13,400, installed by 18 Oct 2027.
Fictive Kitchens meets both too, for €14,650, and installs by 24 Sep 2027.
Pretend Catering is the cheapest of all at €9,900, but cannot install before 26 Nov 2027.
Sample Heatworks asks €11,800 and gives a shipping date only, so its installation date is unconfirmed."""


def create(person: Caller) -> None:
    # Reviewed, so that a visitor's own runner does not start on it unasked.
    task = tasks.create(person, parse(NewTask, TASK | {"review": "always"})).body["id"]
    for name, data in proposals().items():
        sources.upload(person, task, name, data)
    agent = _Analyst(person, task)
    agent.start()
    _rank(agent, _read(agent))
    runs.end(agent.caller, task, agent.caller.run, RunEnd(reason="The ranking is filed."))
    messages.send(person, task, Wording(text=NEW_DEADLINE))


class _Analyst(Agent):
    def claim(self, text: str, basis: str, subject: str, field: str, value: str, **grounds: Any) -> str:
        return self.add("claim", text, basis=basis, subject=subject, field=field, value=value, **grounds)

    def quote(self, subject: str, field: str, value: str, quote: str) -> str:
        text = f"{subject}, {field}: {show(value)}."
        return self.claim(text, "stated", subject, field, value, source=DOCUMENTS[subject], quote=quote)


def _read(agent: _Analyst) -> list[str]:
    """Returns the claims that the ranking rests on."""
    work = agent.add("work", "Read the price and the installation date from each proposal.")
    stated = [agent.quote(*claim) for claim in _STATED]
    parts = [
        agent.quote("Madeup Ovens", "oven price", "€12,200", "The oven costs €12,200"),
        agent.quote("Madeup Ovens", "fitting price", "€1,200", "The fitting costs €1,200"),
    ]
    addition = "Madeup Ovens gives no total. The oven and the fitting add up to €13,400."
    total = agent.claim(addition, "calculated", "Madeup Ovens", PRICE, "€13,400", depends_on=parts)
    guess = "Sample Heatworks might install three weeks after shipping, but its proposal does not say so."
    agent.claim(guess, "assumed", "Sample Heatworks", INSTALLED, "2027-09-27", depends_on=stated[-1:])
    records.done(agent.caller, agent.task, work, Evidence(evidence=[*stated, total]))
    return [*stated, total]


def _rank(agent: _Analyst, claims: list[str]) -> None:
    work = agent.add("work", "Rank the proposals that meet every requirement by price.")
    agent.add(
        "question",
        "Sample Heatworks is €1,600 cheaper than Madeup Ovens, but names no installation date. Will you ask for one?",
        recommendation="Yes. Phone them, and enter the date in the comparison.",
        default="Leave Sample Heatworks out.",
        deadline="7d",
    )
    result = agent.add("result", _RANKING, revision=1, selects="Madeup Ovens", depends_on=claims)
    records.done(agent.caller, agent.task, work, Evidence(evidence=[result]))
