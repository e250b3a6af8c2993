import hashlib
import unicodedata

import pytest
from django.db import connection, transaction
from django.db.utils import DatabaseError

from handoffs.models import SourceVersion, triggers
from handoffs.writes import sources
from tests.support import documents
from tests.support.database import ledger_problems, unchanged
from tests.support.suppliers import CRITERIA, offer, read_offers

OFFER = b"Total: 12,500 EUR\nInstalled on 24 September 2027.\n"


def test_a_document_has_versions_and_is_only_ever_a_download(task):
    page = b"<html><script>alert(1)</script><p>Total: 5</p></html>"
    replies = [task.agent.upload("offers/Café 100%.html", data) for data in (OFFER, OFFER, page)]

    assert [(reply.status, reply.body) for reply in replies] == [
        (201, {"ref": "S1", "version": 1}),
        (200, {"ref": "S1", "version": 1}),
        (201, {"ref": "S2", "version": 2}),
    ]
    assert task.agent.upload(unicodedata.normalize("NFD", "offers/Café 100%.html"), page).status == 200
    download = task.lead.send("GET", "/sources/offers/Caf%C3%A9%20100%25.html")
    assert download.getvalue() == page
    assert {name: download[name] for name in ("Content-Type", "Content-Disposition", "X-Content-Type-Options")} == {
        "Content-Type": "application/octet-stream",
        "Content-Disposition": "attachment; filename*=utf-8''Caf%C3%A9%20100%25.html",
        "X-Content-Type-Options": "nosniff",
    }
    assert task.lead.get("/sources/offers/Caf%C3%A9%20100%25.html?version=1")["file"] == OFFER
    assert task.lead.get("/sources/offers/Caf%C3%A9%20100%25.html?version=3").refusal == (404, "not_found")
    assert task.lead.record("S2")["digest"] == hashlib.sha256(page).hexdigest()
    assert task.lead.get("/records/S2/text")["text"].strip() == "Total: 5"


def test_a_bad_upload_is_refused_and_changes_nothing(task, monkeypatch):
    task.buyer.upload("offer.txt", OFFER)
    monkeypatch.setattr(sources, "MAX_DOCUMENT_BYTES", 6_000_000)

    with unchanged():
        assert task.agent.upload("a.txt", b"").invalid == ["body"]
        assert task.agent.upload("a.txt", b"x" * 6_000_001).refusal == (413, "too_large")
        for name in ("../a", "a\u202eb", "a\x00", " ", "x" * 201, "\u0958" * 150):
            assert task.agent.upload(name, OFFER).invalid == ["name"]
        assert task.outsider.upload("a.txt", OFFER).refusal == (404, "not_found")
        assert task.agent.withdraw("other.txt").refusal == (404, "not_found")
        assert task.agent.upload("offer.txt", b"Total: 1 EUR").refusal == (403, "forbidden")
        assert task.agent.withdraw("offer.txt").refusal == (403, "forbidden")
        assert task.buyer.do("close", "S1").refusal == (409, "wrong_state")
        assert task.buyer.do("reword", "S1", text="other.txt").refusal == (409, "wrong_state")


def test_a_document_may_be_larger_than_a_json_body(task):
    data = b"\x89PNG\r\n\x1a\n" + bytes(5_500_000)

    assert task.agent.upload("plan.png", data).status == 201
    assert task.agent.get("/sources/plan.png")["file"] == data


@pytest.mark.parametrize(
    ("name", "data", "place"),
    [
        ("a.pdf", lambda: documents.pdf("Cover", "The fitted to-\ntal is 12,500 EUR"), "page 2"),
        ("a.docx", lambda: documents.docx("Cover", "The ﬁtted total is 12,500\u00a0EUR"), "paragraph 2"),
        (
            "a.xlsx",
            lambda: documents.xlsx({"Sums": [["A"], ["The fitted total is", "12,500 EUR"]]}),
            "sheet Sums, row 2",
        ),
        ("a.csv", lambda: b"a;b\r\nThe fitted total is;12,500 EUR\r\n", "row 2"),
        ("a.md", lambda: b"# Offer\nThe fitted total\nis **12,500 EUR**", "line 2"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_quote_is_found_with_its_place(task, name, data, place):
    task.buyer.upload(name, data())

    claim = task.agent.record(task.agent.claim("Alder", "price", 12500, "The fitted total is 12,500 EUR", name))

    assert [claim[key] for key in ("status", "found_at", "currency", "cites")] == ["current", place, "EUR", ["S1"]]


@pytest.mark.parametrize(
    ("claim", "problem"),
    [
        ({"quote": "Total: 11,500 EUR", "value": 11500}, "The quote is not in the document."),
        ({"quote": "500 EUR", "value": 500}, "The quote is not in the document."),
        ({"quote": "Total: 12,500 EUR", "value": 500}, "Its value is not in its quote."),
        ({"quote": "Total: 12,500 EUR", "value": "12500 USD"}, "Its value is not in its quote."),
        ({"quote": "Installed on 24 September 2027", "value": "2027-09-04"}, "Its value is not in its quote."),
        (
            {"quote": "Total: 12,500 EUR", "text": "It costs 9,000."},
            "It gives a number or date that is not in its quote.",
        ),
        ({"quote": "Total: 12,500 EUR", "text": "Supplier 2 asks €12.500,00.", "subject": "Supplier 2"}, None),
        ({"quote": "Total: 12,500", "value": "12500 USD"}, "Its value is not in its quote."),
        ({"quote": "Installed on 24 September", "value": "2026-09-24"}, "Its value is not in its quote."),
        ({"quote": "Installed on 24 September", "value": "2027-09-24"}, None),
        ({"quote": "Total: 12,500 EUR", "value": "ISO 27001"}, "Its value is not in its quote."),
        (
            {"quote": "Total: 12,500 EUR", "value": 12500, "text": "It costs EUR 9,000."},
            "It gives a number or date that is not in its quote.",
        ),
        ({"quote": "Total: 12,500 EUR", "value": 12500, "text": "At €12,500 it is under €15,000."}, None),
        ({"quote": "total:  12,500 eur", "value": "€12,500"}, None),
    ],
)
def test_a_claim_must_stand_in_its_document(task, claim, problem):
    task.buyer.upload("offer.txt", OFFER)

    reply = task.agent.post(
        "/records", {"kind": "claim", "text": "A.", "basis": "stated", "source": "offer.txt"} | claim
    )

    assert (reply["status"], reply.body.get("problem")) == ("unsupported" if problem else "current", problem)
    assert task.agent.findings() == ([("unsupported_claim", "L1")] if problem else [])


def test_a_claim_without_its_grounds_is_refused_by_name(task):
    def invalid(**fields):
        return task.agent.post("/records", {"kind": "claim", "text": "A."} | fields).invalid

    task.buyer.upload("offer.txt", OFFER)
    with unchanged():
        assert invalid() == ["basis"]
        assert invalid(basis="stated", quote="q") == invalid(basis="stated", source="b.txt", quote="q") == ["source"]
        assert invalid(basis="stated", source="offer.txt") == ["quote"]
        assert invalid(basis="calculated") == ["depends_on"]
        assert invalid(basis="assumed", value=[1]) == ["value"]


def test_stated_calculated_and_assumed_claims_read_differently(task):
    task.buyer.upload("offer.txt", OFFER)
    price = task.agent.claim("Alder", "price", 12500, "Total: 12,500 EUR")
    guess = task.agent.claim("Alder", "tax", 0.2)
    task.agent.claim("Alder", "gross", 15000, basis="calculated", depends_on=[price, guess])

    assert [task.agent.line(ref) for ref in ("S1", "L1", "L2", "L3")] == [
        "S1 [document, version 1; by bea] offer.txt",
        "L1 [stated in S1; agent] About Alder. | Alder, price = 12500 EUR | Quote: Total: 12,500 EUR | At: line 1",
        "L2 [assumed; agent] About Alder. | Alder, tax = 0.2",
        "L3 [calculated; rests on L1, L2 (assumed); agent] About Alder. | Alder, gross = 15000 EUR",
    ]
    assert task.agent.post("/records", {"kind": "hypothesis", "text": "H.", "supported_by": [guess]}).status == 422


def test_a_new_version_sends_its_claims_to_review_and_leaves_the_others(cast):
    task = cast.new_task(criteria=CRITERIA)
    read = read_offers(task)
    price, date = read.prices["Alder"], read.dates["Alder"]
    gross = task.agent.add("claim", "With tax.", basis="calculated", depends_on=[price])
    seen = task.agent.add("observation", "It names a firm.", source="Alder.txt", quote="Alder Ltd")
    ranking = task.agent.result(depends_on=[gross])["ref"]

    task.buyer.upload("Alder.txt", offer("Alder", price="Total: 13.900,00 €").encode())

    assert task.agent.findings() == [
        ("stale_result", ranking),
        *(("needs_review", r) for r in (price, date, gross, seen)),
    ]
    assert [task.agent.do("recheck", ref)["status"] for ref in (date, seen)] == ["current", "current"]
    assert [task.agent.do("recheck", ref)["status"] for ref in (price, gross)] == ["needs_review"] * 2
    assert [(task.agent.record(ref)["cites"], task.agent.record(ref)["version"]) for ref in (price, date)] == [
        (["S1"], 1),
        (["S3"], 2),
    ]
    assert task.buyer.do("confirm", gross).refusal == (409, "wrong_state")
    assert task.agent.verdicts() == {"Alder": ["met", "unconfirmed"], "Birch": ["met", "met"]}

    task.agent.claim("Alder", "price", 13900, "Total: 13.900,00 €", "Alder.txt", supersedes=price)
    assert task.agent.get("/comparison")["eligible"] == ["Alder", "Birch"]


def test_a_documents_text_cannot_be_rewritten_unseen(task):
    task.buyer.upload("offer.txt", OFFER)
    with pytest.raises(DatabaseError, match="History cannot be rewritten"), transaction.atomic():
        SourceVersion.objects.update(text="Total: 1 EUR")

    with transaction.atomic():
        connection.check_constraints()
        triggers.remove(connection)
        SourceVersion.objects.update(text="Total: 1 EUR")
        assert ledger_problems() == ["The text of document S1 differs from the ledger."]
        transaction.set_rollback(True)


@pytest.mark.parametrize(("price", "status"), [("Total now: 12.500,00 €", 200), ("Total: 13.900,00 €", 409)])
def test_a_claim_is_confirmed_for_a_new_version_only_if_that_still_has_its_figure(task, price, status):
    claim = read_offers(task).prices["Alder"]
    task.buyer.upload("Alder.txt", offer("Alder", price=price).encode())

    assert task.buyer.do("confirm", claim).status == status


def test_a_formula_without_its_result_does_not_make_a_spreadsheet_a_scan(task):
    task.buyer.upload("offer.txt", documents.xlsx({"Sums": [["Total", "5 EUR"], ["Twice", "=B1*2"]]}))
    claim = task.agent.claim("Alder", "price", 9, "Total 9 EUR")

    assert (bool(task.agent.record("S1")["unread"]), task.agent.record(claim)["status"]) == (True, "unsupported")


def test_a_claim_on_a_version_that_was_replaced_while_it_was_read_needs_a_review(task):
    for data in (OFFER, b"Total: 13,900 EUR"):
        task.buyer.upload("offer.txt", data)
    claim = {"kind": "claim", "text": "A.", "basis": "stated", "source": "offer.txt", "quote": "Total: 12,500 EUR"}

    replies = [task.agent.post("/records", claim | {"version": version}) for version in (1, 2, None, 3)]

    assert [reply["status"] for reply in replies[:3]] == ["needs_review", "unsupported", "unsupported"]
    assert (task.agent.record("L1")["cites"], replies[3].invalid) == (["S1"], ["version"])
