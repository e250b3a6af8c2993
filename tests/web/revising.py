"""A purchase to revise, and the steps of revising it."""

import re

from tests.support.forms import PageForm
from tests.support.pages import words

CRITERIA = [
    {"text": "Installed before 1 October 2027.", "rule": {"field": "installed_by", "op": "<", "value": "2027-10-01"}},
    {"text": "It costs €15,000 at most.", "rule": {"field": "price", "op": "<=", "value": "15000 EUR"}},
    "The machine is quiet.",
]
OFFERS = {"Alder": ("14000 EUR", "2027-09-20"), "Birch": ("9000 EUR", "2027-11-01")}
REF = re.compile(r"\b[GRCPUXLWQ]\d+\b")


def purchase(cast, **fields):
    """Alder is on time and chosen; Birch is cheaper and late."""
    given = {"criteria": CRITERIA, "constraints": ["Ask no supplier."], "forbid": ["mail.*"], "budget": {"steps": 2000}}
    task = cast.new_task("Choose a dishwasher.", **given | fields)
    quotes = [(name, f"{name}: {price}, installed {day}") for name, (price, day) in OFFERS.items()]
    task.buyer.upload("offer.txt", "\n".join(quote for _, quote in quotes).encode())
    for name, quote in quotes:
        task.agent.claim(name, "price", OFFERS[name][0], quote)
        task.agent.claim(name, "installed_by", OFFERS[name][1], quote)
    task.agent.result(text="Buy from Alder.", selects="Alder")["ref"]
    task.agent.do("done", task.agent.add("work", "Rank the offers."), evidence=["X1"])["ref"]
    return task


def address(task, rest=""):
    return f"/tasks/{task.id}/requirements/{rest}"


def editor(visitor, task, query=""):
    return form_on(visitor.get(address(task, f"edit/{query}")))


def form_on(response):
    return PageForm(response, "seen-steps")


def save(checked):
    assert checked.status_code == 200, words(checked)
    return PageForm(checked, "checked").send(step="save")


def in_force(task, kind):
    found = task.buyer.get(f"/records?kind={kind}&status=current")["items"]
    return [(record["text"], record["rule"]) if record.get("rule") else record["text"] for record in found]


def between(response, start, end):
    return words(response).partition(start)[2].partition(end)[0].strip()
