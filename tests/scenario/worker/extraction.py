"""Files each document's price and date with their quotes, apart from what is on record already."""

import smtplib

from handoffs.client import Problem
from tests.scenario.worker.reading import Letter, euros


class Extraction:
    def __init__(self, task, brief, smtp_port, fault):
        self.task, self.brief, self.smtp_port, self.fault = task, brief, smtp_port, fault
        records = [] if fault == "forgets" else list(task.items("/records", live=True))
        self.claims = [record for record in records if record["kind"] == "claim"]
        self.asked = {record["key"] for record in records if record["kind"] == "action"}

    def run(self, documents):
        unread = [one for one in documents if one["status"] == "current" and not self._is_read(one)]
        texts = [self.task.source_text(document["ref"])["text"] for document in unread]
        if unread:
            steps = [{"tool": "read", "input": document["name"], "output": ""} for document in unread]
            if not self.task.post("/steps", steps)["go"]:
                raise SystemExit("The server said to stop.")
        for document, text in zip(unread, texts, strict=True):
            self._file_price(document, Letter(text))
            self._file_date(document, Letter(text))

    def _on_record(self, document, field):
        """A person's word on a cell cites no document, and is found by the subject of those that do."""
        subjects = {claim["subject"] for claim in self.claims if claim["source"] == document["name"]}
        return next((one for one in self.claims if one["subject"] in subjects and one["field"] == field), None)

    def _is_read(self, document):
        known = [self._on_record(document, field) for field in (self.brief.price_field, self.brief.date_field)]
        return all(claim and claim["status"] == "current" for claim in known)

    def _file(self, document, letter, field, value, basis="stated", **grounds):
        old = self._on_record(document, field)
        if old and old["status"] == "current":
            return old["ref"]
        text = f"{letter.firm}, {field}: {value or 'not found'}."
        about = {"subject": letter.firm, "field": field, "value": value, "source": document["name"]}
        about["version"] = document["version"]
        return self.task.add("claim", text, basis=basis, supersedes=old and old["ref"], **about, **grounds)

    def _file_price(self, document, letter):
        amounts, field = letter.amounts(), self.brief.price_field
        if totals := [(amount, quote) for amount, quote in amounts if field in quote.lower()]:
            self._file(document, letter, field, totals[0][0], quote=totals[0][1])
            return
        parts = [
            self._file(document, letter, f"{quote.split()[1]} price", amount, quote=quote) for amount, quote in amounts
        ]
        total = sum(euros(amount) for amount, _ in amounts)
        self._file(document, letter, field, f"€{total:,}", "calculated", depends_on=parts)

    def _file_date(self, document, letter):
        field = self.brief.date_field
        found = letter.date(field.split()[0].removesuffix("ed"))
        if not found:
            self._ask(letter)
            shipping = letter.date("ship")
            if self.fault == "misreads":
                found = shipping
            elif self.fault == "invents":
                found = shipping[0], f"It will be {field} {shipping[0]}."
            elif shipping:
                self._file(document, letter, "ships on", shipping[0], quote=shipping[1])
        if found:
            self._file(document, letter, field, found[0], quote=found[1])
        else:
            self._file(document, letter, field, None, "assumed")

    def _ask(self, letter):
        key, question = f"ask {letter.address}", f"Please give us a date for: {self.brief.date_field}."
        if key in self.asked:
            return
        try:
            action = self.task.post(
                "/actions", {"key": key, "verb": "mail.send", "target": letter.address, "text": question}
            )
        except Problem as problem:
            if problem.code != "not_permitted":
                raise
            return
        if action["go"]:
            with smtplib.SMTP("127.0.0.1", self.smtp_port, local_hostname="localhost") as mail:
                mail.sendmail(f"{self.task.id}@buyer.example", letter.address, f"Subject: Your offer\n\n{question}")
            self.task.post(f"/actions/{action['ref']}/receipts", {"outcome": "confirmed", "text": "Sent."})
