"""What the worker can make out in a briefing, and in a proposal's text."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime

_RULE = re.compile(r"^R\d+ .* \| Rule: (.+) <= (\S+)( EUR)?$", re.MULTILINE)
_AMOUNT = re.compile(r"€(\d[\d,]*\d)")
_DATE = re.compile(r"\d{1,2} [A-Z][a-z]+ \d{4}")


def euros(amount):
    return int(re.sub(r"\D", "", amount))


@dataclass(frozen=True)
class Brief:
    revision: int
    price_field: str
    most: int
    date_field: str
    latest: str

    @classmethod
    def read(cls, text):
        rules = {bool(currency): (field, limit) for field, limit, currency in _RULE.findall(text)}
        revision = int(re.match(r"Task \S+, revision (\d+)", text)[1])
        return cls(revision, rules[True][0], int(rules[True][1]), *rules[False])

    def verdict(self, price, day):
        if (price and euros(price) > self.most) or (day and day > self.latest):
            return "fails a rule"
        return "meets every rule" if price and day else "is unconfirmed"


class Letter:
    def __init__(self, text):
        self.firm = text.splitlines()[0]
        self.address = re.search(r"\S+@\S+", text)[0]
        # A line that starts with a capital after a line break is a heading, a row or a new sentence.
        self.sentences = [" ".join(part.split()) for part in re.split(r"(?<=\.)\s+|\n+(?=[A-Z])", text)]

    def amounts(self):
        """Each with its sentence."""
        return [(found[0], sentence) for sentence in self.sentences if (found := _AMOUNT.search(sentence))]

    def date(self, stem):
        """The date in the first sentence that has one and that word, with the sentence."""
        for sentence in self.sentences:
            if stem in sentence.lower() and (found := _DATE.search(sentence)):
                return datetime.strptime(found[0], "%d %B %Y").replace(tzinfo=UTC).date().isoformat(), sentence
        return None
