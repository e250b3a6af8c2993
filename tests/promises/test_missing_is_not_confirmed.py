"""Missing is not confirmed."""

from unittest.mock import Mock

import pytest
from django.core.files.storage import default_storage

from handoffs.formats.errors import UnreadableFile
from handoffs.reads.sources import storage_name
from handoffs.writes import sources
from tests.support import documents
from tests.support.database import ledger_problems
from tests.support.suppliers import CRITERIA, move_deadline, offer, open_questions, read_offers

MET = ["met", "met"]
UNCONFIRMED = ["unconfirmed", "unconfirmed"]


@pytest.fixture
def task(cast):
    yield cast.new_task("Choose a supplier.", criteria=CRITERIA)
    assert ledger_problems() == []


@pytest.fixture
def read(task):
    return read_offers(task)


def test_a_withdrawn_document_is_reported_and_nothing_rests_on_it(task, read):
    total = task.agent.add("claim", "With tax.", basis="calculated", depends_on=[read.prices["Alder"]])
    ranking = task.agent.result(selects="Alder")["ref"]

    assert task.buyer.withdraw("Alder.txt").body == {"ref": "S1", "status": "withdrawn"}

    lost = [read.prices["Alder"], read.dates["Alder"], total]
    assert [ref for ref, status in task.agent.statuses("claim").items() if status == "missing_source"] == lost
    assert task.agent.verdicts() == {"Alder": UNCONFIRMED, "Birch": MET}
    assert task.agent.findings() == [("stale_result", ranking), *(("missing_source", ref) for ref in lost)]
    assert task.agent.sections()["Stale results and missing sources"] == [ranking, "S1"]
    assert task.agent.sections()["Not facts: hypotheses, assumptions and defaults"] == lost
    assert task.agent.do("recheck", lost[0])["status"] == "missing_source"
    assert task.agent.result(depends_on=lost[:1]).refusal == (409, "stale_result")
    assert task.agent.get("/sources/Alder.txt").refusal == (404, "not_found")
    assert task.agent.get("/sources/Alder.txt?version=1")["file"] == offer("Alder").encode()


def test_a_withdrawn_document_that_nothing_cites_is_reported_too(task):
    task.buyer.upload("a.txt", b"Total: 5")
    task.buyer.withdraw("a.txt")

    assert task.agent.findings() == [("missing_source", "S1")]
    assert task.agent.do("close", "S1").status == 403
    task.buyer.do("close", "S1")
    assert task.agent.findings() == []


def test_only_a_person_brings_back_what_a_person_withdrew(task, read):
    task.buyer.withdraw("Alder.txt")

    assert task.agent.upload("Alder.txt", offer("Alder").encode()).refusal == (403, "forbidden")
    assert task.buyer.upload("Alder.txt", offer("Alder").encode()).body == {"ref": "S1", "version": 1}
    assert task.agent.verdicts() == {"Alder": MET, "Birch": MET}


def test_an_unreadable_version_is_a_missing_source(task, read):
    reply = task.buyer.upload("Alder.txt", documents.pdf("Total")[:200])

    assert (reply.status, reply["version"], reply["status"]) == (201, 2, "missing_source")
    assert "damaged or incomplete" in reply["problem"]
    assert task.agent.record(read.prices["Alder"])["status"] == "missing_source"
    assert task.agent.verdicts()["Alder"] == UNCONFIRMED


def test_a_file_that_could_not_be_read_in_time_is_read_when_it_is_sent_again(task, monkeypatch):
    with monkeypatch.context() as busy:
        busy.setattr(sources, "read_document", Mock(side_effect=UnreadableFile("It took too long.")))
        assert task.buyer.upload("a.txt", b"Total: 5")["status"] == "missing_source"

    assert task.buyer.upload("a.txt", b"Total: 5").body == {"ref": "S2", "version": 2}


def test_a_file_that_the_storage_has_lost_is_missing_until_it_is_sent_again(task, read):
    default_storage.delete(storage_name(task.agent.record("S1")["digest"]))

    assert ledger_problems() == ["The file of document S1 is missing or has been changed."]
    assert task.agent.get("/sources/Alder.txt").refusal == (404, "not_found")
    assert task.agent.verdicts()["Alder"] == UNCONFIRMED

    assert task.agent.upload("Alder.txt", offer("Alder").encode()).status == 200
    assert task.agent.verdicts()["Alder"] == MET


def test_a_quote_from_a_scan_could_not_be_checked_until_a_person_has_read_it(task):
    task.buyer.upload("offer.txt", documents.scan())
    claim = task.agent.claim("Cedar", "price", 9000, "Total: 9,000 EUR")

    assert task.agent.record(claim)["problem"] == "The quote could not be checked: it may be in a scan."
    assert task.agent.verdicts() == {"Cedar": UNCONFIRMED}
    assert task.agent.do("confirm", claim).refusal == (403, "forbidden")

    assert task.buyer.do("confirm", claim)["status"] == "current"
    assert task.agent.verdicts() == {"Cedar": ["unconfirmed", "met"]}


def test_a_shipping_date_says_nothing_about_installation(task):
    task.buyer.upload("offer.txt", b"Ships on 1 September 2027. Total: 9,000 EUR")
    task.agent.claim("Cedar", "ships by", "2027-09-01", "Ships on 1 September 2027.")
    task.agent.claim("Cedar", "price", 9000, "Total: 9,000 EUR")

    assert task.agent.verdicts() == {"Cedar": ["unconfirmed", "met"]}
    assert task.agent.result(selects="Cedar").refusal == (409, "not_eligible")
    assert task.agent.statuses("result") == {"X1": "rejected"}


@pytest.mark.parametrize(
    "guess",
    [
        {"kind": "claim", "basis": "assumed", "text": "Fitting takes a week."},
        {"kind": "hypothesis", "text": "Fitting takes a week."},
        {"kind": "question", "text": "A week?", "default": "Yes", "deadline": "2020-01-01T00:00:00Z"},
        {"kind": "observation", "text": "A week.", "recheck": "2020-01-01T00:00:00Z"},
    ],
)
def test_a_guess_confirms_nothing_however_it_is_calculated_with(task, read, guess):
    def calculated(subject, *inputs):
        return task.agent.claim(subject, "installed by", "2027-09-08", basis="calculated", depends_on=list(inputs))

    step = calculated("Elm", read.dates["Birch"], task.agent.post("/records", guess)["ref"])
    calculated("Fir", step)
    calculated("Gum", "G1")
    calculated("Hazel", read.dates["Birch"])
    task.agent.claim("Ivy", "installed by", "2027-09-08")

    dates = {subject: verdicts[0] for subject, verdicts in task.agent.verdicts().items()}
    assert [subject for subject, verdict in dates.items() if verdict == "unconfirmed"] == ["Elm", "Fir", "Gum", "Ivy"]


def test_neither_a_decision_nor_closing_a_question_launders_a_guess(task, read):
    question = task.agent.add("question", "Does fitting take a week?")
    decision = task.agent.add("decision", "A week.", depends_on=[task.agent.claim("Elm", "fitting", 7)])
    answered = task.agent.add("question", "A week?")
    for subject, guess in (("Elm", decision), ("Fir", question), ("Gum", answered)):
        task.agent.claim(
            subject, "installed by", "2027-09-08", basis="calculated", depends_on=[read.dates["Birch"], guess]
        )

    task.agent.do("close", question)
    task.buyer.do("answer", answered, text="Not before December.")

    assert [task.agent.verdicts()[subject][0] for subject in ("Elm", "Fir", "Gum")] == ["unconfirmed"] * 3


def test_a_confirmation_is_of_the_version_that_the_person_saw(task, read):
    task.buyer.do("confirm", read.dates["Alder"])
    task.buyer.upload("Alder.txt", f"{offer('Alder')}That date is withdrawn.".encode())
    task.agent.do("recheck", read.dates["Alder"])

    assert task.agent.get("/comparison")["cells"][0]["confirmed_by"] is None


def test_when_no_candidate_is_left_the_buyer_is_asked_once_and_nothing_is_relaxed(task, read, clock):
    assert open_questions(task) == []

    assert move_deadline(task, "2027-09-01")["eligible"] == []

    (question,) = task.buyer.get("/records?kind=question&status=open")["items"]
    assert (question["author"], question["default"]) == ("Handoffs", None)
    assert task.agent.findings() == [("no_eligible_candidate", None)]
    task.buyer.do("answer", question["ref"], text="Keep looking.")
    task.agent.claim("Cedar", "price", 1)
    assert (open_questions(task), task.agent.get("/comparison")["eligible"]) == ([], [])

    move_deadline(task, "2027-09-02", "R3")
    assert len(open_questions(task)) == 1
    move_deadline(task, "2027-09-20", "R4")
    assert open_questions(task) == []


def test_the_buyer_is_not_asked_while_a_run_has_documents_left_to_read(task):
    for subject in ("Alder", "Birch"):
        task.buyer.upload(f"{subject}.txt", offer(subject).encode())
    run = task.agent.start()
    run.claim("Alder", "price", 12500, "12.500,00 €", "Alder.txt")
    assert open_questions(task) == []

    handoff = run.request()

    assert len(open_questions(task)) == 1
    assert ("No candidate is known" in handoff["text"], task.agent.handoffs()[-1]) == (True, "pending")
