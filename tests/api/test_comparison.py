import csv
import io

import openpyxl
import pytest

from tests.support.suppliers import CRITERIA, PRICE, read_offers


@pytest.fixture
def task(cast):
    return cast.new_task("Choose a supplier.", criteria=CRITERIA)


def cell(task, subject, ref):
    return next(c for c in task.lead.get("/comparison")["cells"] if (c["subject"], c["ref"]) == (subject, ref))


def attest(speaker, subject, field, value, how="Confirmed by phone."):
    return speaker.post("/comparison/cells", {"subject": subject, "field": field, "value": value, "how": how})


def test_a_cell_is_the_agents_reading_until_a_person_confirms_it(task):
    claim = read_offers(task).prices["Alder"]
    reading = {"subject": "Alder", "ref": "R2", "verdict": "met", "field": "price", "value": "12500 EUR", "why": None}
    assert cell(task, "Alder", "R2") == reading | {"claims": [claim], "confirmed_by": None}

    task.reviewer.do("confirm", claim)

    assert cell(task, "Alder", "R2") == reading | {"claims": [claim], "confirmed_by": "rita"}
    assert task.agent.do("close", claim).refusal == (403, "forbidden")


def test_names_are_shared_however_they_are_spelt(task):
    read_offers(task)
    task.agent.claim("ALDER", "Installed_By", "2027-09-24", "24 September 2027", "Alder.txt")
    task.agent.claim("alder", "warranty", 2)

    assert task.agent.verdicts() == {"Alder": ["met", "met"], "Birch": ["met", "met"]}
    fields = 'Fields for claims: "installed by", "price", "warranty". To compare the candidates: handoffs compare.'
    assert fields in task.agent.handover().splitlines()


def test_a_flood_of_fields_cannot_block_the_handover(task):
    guesses = [{"kind": "claim", "text": "t", "basis": "assumed", "field": f"field {n:03}"} for n in range(900)]
    task.agent.post("/records", guesses)

    assert '"field 022" and 877 more.' in task.agent.handover()


def test_two_claims_that_disagree_are_unconfirmed_until_a_person_picks_one(task):
    first = read_offers(task).prices["Alder"]
    task.agent.result(selects="Alder")
    task.buyer.upload("mail.txt", b"We can do it for 11,000 EUR.")
    second = task.agent.claim("Alder", "price", 11000, "for 11,000 EUR", "mail.txt")

    assert (cell(task, "Alder", "R2")["why"], task.agent.statuses("result")) == (
        "The claims about it disagree.",
        {"X1": "stale"},
    )

    task.buyer.do("confirm", second)
    assert (cell(task, "Alder", "R2")["value"], task.agent.record(first)["status"]) == ("11000 EUR", "superseded")


def test_the_buyer_corrects_a_shipping_date_filed_as_an_installation_date(task):
    task.buyer.upload("offer.txt", b"Ships on 1 September 2027. Total: 9,000 EUR")
    task.agent.claim("Cedar", "price", 9000, "Total: 9,000 EUR")
    misread = ("Cedar", "installed by", "2027-09-01", "Ships on 1 September 2027.")
    task.agent.claim(*misread)
    task.agent.result(selects="Cedar")

    assert [attest(who, "Cedar", "installed by", None).status for who in (task.agent, task.reviewer)] == [403, 403]
    attest(task.buyer, "cedar", "Installed by", None, "That is the shipping date.")

    assert (cell(task, "Cedar", "R1")["why"], task.agent.statuses("result")) == ("It is not stated.", {"X1": "stale"})
    task.agent.claim(*misread)
    assert cell(task, "Cedar", "R1")["verdict"] == "unconfirmed"

    attested = attest(task.buyer, "Cedar", "installed by", "20 Sep 2027")["ref"]
    assert [cell(task, "Cedar", "R1")[key] for key in ("verdict", "claims", "confirmed_by")] == [
        "met",
        [attested],
        "bea",
    ]
    assert task.agent.line(attested) == (
        "L5 [attested; by bea] Cedar, Installed by: 20 Sep 2027 | Cedar, installed by = 2027-09-20 "
        "| How: Confirmed by phone."
    )


def test_only_a_later_document_can_dispute_the_buyers_word(task):
    price = read_offers(task).prices["Alder"]
    task.agent.result(selects="Alder", depends_on=[price])
    attest(task.buyer, "Alder", "price", "€12,500")
    assert (cell(task, "Alder", "R2")["confirmed_by"], task.agent.statuses("result")) == ("bea", {"X1": "current"})

    attest(task.buyer, "Alder", "price", "€12,000")
    task.agent.claim("Alder", "price", 12500, "Total: 12.500,00 €", "Alder.txt")
    assert cell(task, "Alder", "R2")["value"] == "12000 EUR"

    task.buyer.upload("mail.txt", b"It is now 16,000 EUR.")
    task.agent.claim("Alder", "price", 16000, "now 16,000 EUR", "mail.txt")
    assert cell(task, "Alder", "R2")["why"] == "The claims about it disagree."


def test_values_are_taken_as_typed_and_an_ambiguous_one_asks_which_is_meant(task):
    def add_rule(value):
        return task.buyer.revise(add=[{"kind": "criterion", "text": "t", "rule": PRICE | {"value": value}}])

    add_rule("12.500,00 €")
    assert task.agent.record("R3")["rule"]["value"] == "12500 EUR"

    for refused in (add_rule("03/04/2027"), attest(task.buyer, "Alder", "installed by", "03/04/2027")):
        assert refused.status == 422
        assert "3 Apr 2027" in refused.body["detail"]
        assert "4 Mar 2027" in refused.body["detail"]


@pytest.mark.parametrize(
    ("text", "limit", "verdicts"),
    [
        ("Within budget.", "15000 EUR", ["met", "unconfirmed", "unconfirmed"]),
        ("At most €15,000.", 15000, ["met", "unconfirmed", "met"]),
        ("Within budget.", 15000, ["unconfirmed", "unconfirmed", "met"]),
    ],
)
def test_amounts_in_different_currencies_are_never_compared_as_plain_numbers(cast, text, limit, verdicts):
    task = cast.new_task(criteria=[{"text": text, "rule": PRICE | {"value": limit}}])
    quotes = {"Alder": "Alder asks €9,000", "Birch": "Birch asks £9,000", "Cedar": "Cedar asks 9,000"}
    task.buyer.upload("offer.txt", ".\n".join(quotes.values()).encode())
    claims = [task.agent.claim(subject, "price", 9000, quote) for subject, quote in quotes.items()]

    assert [verdict for (verdict,) in task.agent.verdicts().values()] == verdicts
    total = task.agent.claim("Both", "price", 18000, basis="calculated", depends_on=claims[:2])
    assert task.agent.record(total)["status"] == "needs_review"


def test_the_exports_hold_the_table_as_text(task):
    read_offers(task)
    attest(task.buyer, "=1+1", "price", "€16,000")
    as_csv, as_xlsx = (task.lead.get(f"/comparison/export?format={format}")["file"] for format in ("csv", "xlsx"))

    rows = list(csv.reader(io.StringIO(as_csv.decode("utf-8-sig"))))
    assert rows[:3] == [
        [
            *("Candidate", "Eligible", "Installed by", "Installed by is before 1 Oct 2027", "Installed by: evidence"),
            *("Price", "Price is at most €15,000", "Price: evidence"),
        ],
        [
            *("'=1+1", "no", "", "unconfirmed", "Nothing on record gives it."),
            *("€16,000", "failed", "Attested by bea: Confirmed by phone."),
        ],
        [
            *("Alder", "yes", "24 Sep 2027", "met"),
            "The agent's reading, stated (Alder.txt, version 1, line 3): “Installed on 24 September 2027.”",
            *("€12,500", "met", "The agent's reading, stated (Alder.txt, version 1, line 2): “Total: 12.500,00 €”"),
        ],
    ]
    cells = [cell for row in openpyxl.load_workbook(io.BytesIO(as_xlsx)).active for cell in row if cell.value]
    assert ({cell.data_type for cell in cells}, cells[8].value) == ({"s"}, "=1+1")


@pytest.mark.parametrize(
    ("correction", "status"),
    [
        (("Cedar", "installed by", "2027-09-20"), "stale"),
        (("Birch", "price", "€9,000"), "stale"),
        (("Birch", "price", "€14,200"), "current"),
        (("Birch", "price", "€19,000"), "current"),
        (("Cedar", "installed by", "2027-12-20"), "current"),
    ],
)
def test_a_choice_goes_stale_when_the_buyer_reveals_a_rival(task, correction, status):
    read_offers(task)
    attest(task.buyer, "Cedar", "price", "€8,000")
    task.agent.result(selects="Alder")

    attest(task.buyer, *correction)

    assert task.agent.statuses("result") == {"X1": status}
