"""A small purchase, half done: two made-up offers, their prices and dates on record, and a ranking."""

from dataclasses import dataclass

DEADLINE = {"field": "installed by", "op": "<", "value": "2027-10-01"}
PRICE = {"field": "price", "op": "<=", "value": "15000 EUR"}
CRITERIA = [{"text": "Installed before 1 October 2027.", "rule": DEADLINE}, {"text": "Within budget.", "rule": PRICE}]
OFFERS = {
    "Alder": ("Total: 12.500,00 €", 12500, "Installed on 24 September 2027.", "2027-09-24"),
    "Birch": ("Total: EUR 14,200", 14200, "Installed on 10 September 2027.", "2027-09-10"),
}


@dataclass
class Purchase:
    prices: dict
    dates: dict

    @property
    def claims(self):
        return [*self.prices.values(), *self.dates.values()]


def offer(subject, **changed):
    price, _, date, _ = OFFERS[subject]
    return "{subject} Ltd\n{price}\n{date}\n".format_map({"subject": subject, "price": price, "date": date} | changed)


def read_offers(task):
    found = Purchase({}, {})
    for subject, (price_quote, price, date_quote, date) in OFFERS.items():
        source = f"{subject}.txt"
        assert task.buyer.upload(source, offer(subject).encode()).status == 201
        found.prices[subject] = task.agent.claim(subject, "price", price, price_quote, source)
        found.dates[subject] = task.agent.claim(subject, "installed by", date, date_quote, source)
    return found


def move_deadline(task, to="2027-09-15", ref="R1", **more):
    return task.buyer.revise(replace=[{"ref": ref, "text": f"Before {to}.", "rule": DEADLINE | {"value": to}}], **more)


def open_questions(task):
    return [question["text"] for question in task.buyer.get("/records?kind=question&status=open")["items"]]
