"""What the buyer of an oven asks for, and the proposals. The acceptance scenario reads these without Django."""

from importlib.resources import files

TITLE = "Demo: choose a supplier for the new oven"
PRICE, INSTALLED = "total price", "installed by"
TASK = {
    "title": TITLE,
    "goal": "Recommend the cheapest proposal for Example Bakery's new deck oven that meets every requirement.",
    "criteria": [
        {"text": "It costs at most €15,000 in all.", "rule": {"field": PRICE, "op": "<=", "value": "€15,000"}},
        {"text": "It is installed by 29 Oct 2027.", "rule": {"field": INSTALLED, "op": "<=", "value": "2027-10-29"}},
    ],
    "constraints": ["Analyse the proposals only. Do not contact a supplier or place an order."],
    "forbid": ["mail.send"],
    "budget": {"steps": 200},
    "review": "never",
}
NEW_DEADLINE = "Please move the installation deadline to 1 Oct 2027. The budget stays the same."
DOCUMENTS = {
    "Fictive Kitchens": "fictive-kitchens.docx",
    "Madeup Ovens": "madeup-ovens.pdf",
    "Pretend Catering": "pretend-catering.pdf",
    "Sample Heatworks": "sample-heatworks.docx",
}


def proposals() -> dict[str, bytes]:
    """`python -m tests.support.proposals` makes these files."""
    return {name: (files(__package__) / "proposals" / name).read_bytes() for name in DOCUMENTS.values()}
