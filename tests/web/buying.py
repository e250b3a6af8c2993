"""A task that compares two offers, and ways to use its pages as a browser without JavaScript would."""

import html
import re

from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.support import documents

CRITERIA = [
    {"text": "Cheap.", "rule": {"field": "price", "op": "<=", "value": "€15,000"}},
    {"text": "In time.", "rule": {"field": "installed by", "op": "<=", "value": "2027-10-29"}},
]
ALDER = "The price is €12,500. It is installed by 18 October 2027."
BIRCH = b"The price is EUR 9,900. It ships on 6 September 2027."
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
