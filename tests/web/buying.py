"""Tasks that compare two offers, and ways to use their pages as a browser without JavaScript would."""

import html
import re

from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.support import documents
from tests.support.forms import PageForm
from tests.support.pages import words

CRITERIA = [
    {"text": "Cheap.", "rule": {"field": "price", "op": "<=", "value": "€15,000"}},
    {"text": "In time.", "rule": {"field": "installed by", "op": "<=", "value": "2027-10-29"}},
]
ALDER = "The price is €12,500. It is installed by 18 October 2027."
BIRCH = b"The price is EUR 9,900. It ships on 6 September 2027."
PURCHASE_CRITERIA = [
    {"text": "Installed before 1 October 2027.", "rule": {"field": "installed_by", "op": "<", "value": "2027-10-01"}},
    {"text": "It costs €15,000 at most.", "rule": {"field": "price", "op": "<=", "value": "15000 EUR"}},
    "The machine is quiet.",
]
_DISHWASHERS = {"Alder": ("14000 EUR", "2027-09-20"), "Birch": ("9000 EUR", "2027-11-01")}
HOSTILE = '<script>alert("x")</script>'
REF = re.compile(r"\b[A-Z][0-9]+\b")


def offers(cast):
    """Alder (L1, L2) is eligible. Birch has a price (L3) and a shipping date (L4), and no installation date."""
    task = cast.new_task("Choose an oven.", criteria=CRITERIA)
    task.buyer.upload("alder.pdf", documents.pdf("Cover", ALDER))
    task.buyer.upload("birch.txt", BIRCH)
    task.agent.claim("Alder", "price", "€12,500", "The price is €12,500", "alder.pdf")
    task.agent.claim("Alder", "installed by", "2027-10-18", "installed by 18 October 2027", "alder.pdf")
    task.agent.claim("Birch", "price", "€9,900", "The price is EUR 9,900", "birch.txt")
    task.agent.claim("Birch", "ships on", "2027-09-06", "ships on 6 September 2027", "birch.txt")
    return task


def purchase(cast, **fields):
    """Alder is on time and chosen; Birch is cheaper and late."""
    given = {
        "criteria": PURCHASE_CRITERIA,
        "constraints": ["Ask no supplier."],
        "forbid": ["mail.*"],
        "budget": {"steps": 2000},
    }
    task = cast.new_task("Choose a dishwasher.", **given | fields)
    quotes = [(name, f"{name}: {price}, installed {day}") for name, (price, day) in _DISHWASHERS.items()]
    task.buyer.upload("offer.txt", "\n".join(quote for _, quote in quotes).encode())
    for name, quote in quotes:
        task.agent.claim(name, "price", _DISHWASHERS[name][0], quote)
        task.agent.claim(name, "installed_by", _DISHWASHERS[name][1], quote)
    task.agent.result(text="Buy from Alder.", selects="Alder")["ref"]
    task.agent.do("done", task.agent.add("work", "Rank the offers."), evidence=["X1"])["ref"]
    return task


def _label(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]+>", "", markup)).split())


def controls(response):
    """The links and buttons in a page's main part, by label: each an address, and for a form what it would send."""
    main = response.content.decode().partition("<main")[2].partition("</main>")[0]
    found = {
        _label(text): (html.unescape(url), None)
        for url, text in re.findall(r'<a [^>]*?href="([^"]*)"[^>]*>(.*?)</a>', main)
    }
    for url, form in re.findall(r'(?s)<form[^>]*? action="([^"]*)"[^>]*>(.*?)</form>', main):
        sent = {
            name: html.unescape(value)
            for name, value in re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', form)
        }
        found |= {_label(text): (html.unescape(url), sent) for text in re.findall(r"<button[^>]*>(.*?)</button>", form)}
    return found


def press(visitor, response, label, **typed):
    url, sent = controls(response)[label]
    return visitor.get(url, follow=True) if sent is None else visitor.do(url, **sent | typed)


def queries(visitor, url):
    visitor.read(url)
    with CaptureQueriesContext(connection) as made:
        visitor.read(url)
    return len(made)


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
