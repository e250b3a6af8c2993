"""Claims, results, documents, requests and actions wherever records are listed."""

import pytest
from django.db import transaction

from handoffs.web import record_acts
from tests.support.pages import Visitor, words
from tests.web.buying import BIRCH, HOSTILE, controls, offers, press

CALL = {"key": "call", "verb": "phone.call", "target": HOSTILE, "text": "Phone Birch."}


@pytest.fixture
def troubled(cast):
    """X1 is stale, L1 and L2 have lost their document, L3 and L4 need a review, and L5 is unsupported."""
    task = offers(cast)
    task.agent.result(selects="Alder", depends_on=["L1"])
    task.buyer.withdraw("alder.pdf")
    task.buyer.upload("birch.txt", BIRCH + b" Thanks.")
    task.agent.claim("Cedar", "price", "€5", "It costs €5", "birch.txt")
    task.agent.claim("Cedar", "installed by", "2027-01-05")
    task.reviewer.post("/messages", {"text": "Make it cheaper."})
    return task


def record(task, ref):
    return f"/tasks/{task.id}/records/{ref}/"


def test_rows_say_what_is_wrong_and_how_each_claim_was_arrived_at(rita, troubled):
    troubled.buyer.post("/comparison/cells", {"subject": "Elm", "field": "price", "value": "€7", "how": "By phone."})

    text = rita.read(f"/tasks/{troubled.id}/?tab=records")

    expected = [
        "The ranking. out of date result A claim that it rests on lost its source. Selects: Alder",
        "About Alder. source missing stated Its document was withdrawn.",
        "About Birch. needs a review stated Its document has a new version.",
        "About Cedar. unsupported stated The quote is not in the document.",
        "About Cedar. assumed Filed as: Cedar: Installed by, 5 Jan 2027 The agent's guess",
        "Elm, Price: €7 attested by bea How it is known: By phone.",
        "alder.pdf withdrawn document by bea",
        "Make it cheaper. request by rita",
        "should the search go on? by Handoffs",
    ]
    assert [line for line in expected if line not in text] == []


def test_a_ref_opens_its_quote_marked_inside_its_source(rita, troubled):
    found, lacking = (rita.get(record(troubled, ref), headers={"HX-Request": "true"}) for ref in ("L1", "L5"))

    assert "<mark>The price is €12,500</mark>. It is installed" in found.content.decode()
    assert "but not found in its text It costs €5" in words(lacking)


def test_each_finding_has_its_remedies(ada, troubled):
    page = ada.get(f"/tasks/{troubled.id}/handoffs/{troubled.agent.request()['number']}/")

    flags = [*page.context["flags"], *page.context["more_flags"]]
    offered = {flag.code: [one.label for one in [*flag.links, *flag.remedies]] for flag in flags}

    assert offered == {
        "stale_result": ["Close the record"],
        "no_eligible_candidate": ["See the comparison"],
        "missing_source": ["Go to the documents", "Close the record"],
        "unsupported_claim": ["Change the value", "Close the record"],
        "needs_review": ["Review it", "Close the record"],
    }


@pytest.mark.parametrize("name", ["rita", "bea"])
def test_every_act_that_a_row_offers_succeeds(troubled, name):
    troubled.agent.claim("Elm", "price", "€9,900", "EUR 9,900", "birch.txt")
    troubled.agent.result(text="Nobody.")
    troubled.agent.start().post("/actions", CALL)
    visitor, tried = Visitor(name), set()

    for ref in ("X1", "X2", "L1", "L3", "L5", "L6", "L7", "S1", "S2", "S3", "U1", "Q1", "Q2", "A1"):
        row = visitor.get(record(troubled, ref)).context["row"]
        for link in filter(None, [row.lead_link, *row.links]):
            assert visitor.get(f"/tasks/{troubled.id}/{link.path}").status_code == 200, (ref, link)
        for act in filter(None, [row.lead, *row.beneath, *row.acts]):
            with transaction.atomic():
                after = visitor.do(f"{record(troubled, ref)}{act.name}/", text="Words.", kind="note")
                assert [told.level_tag for told in after.context["messages"]] == ["success"], (ref, act.name)
                transaction.set_rollback(True)
            tried.add(act.name)

    assert {"vouch", "close", "look-again", "ask-for-changes"} <= tried
    assert ({"accept", "approve-action", "take-recommendation"} <= tried) == (name == "bea")


@pytest.mark.parametrize("ref", ["X1", "L3", "S3", "U1"])
def test_no_act_fails_on_a_record_that_it_does_not_fit(ada, troubled, ref):
    for name in record_acts.ACTS:
        response = ada.post(f"{record(troubled, ref)}{name}/", {"text": "Words.", "kind": "note", "outcome": "failed"})
        assert response.status_code in (302, 409, 422), name


def test_a_buyer_approves_an_action_on_its_page(bea, rita, task):
    run = task.agent.start()
    run.post("/actions", CALL)
    page = bea.get(record(task, "A1"))
    assert f"Phone Birch. waiting for approval What it would do: phone.call to {HOSTILE}" in words(page)
    assert b"<script>a" not in page.content
    assert {"Approve A1", "Decline A1"}.isdisjoint(controls(rita.get(record(task, "A1"))))
    assert rita.post(f"{record(task, 'A1')}approve-action/").status_code == 403

    press(bea, press(bea, page, "Approve A1"), "Approve this action")

    assert run.post("/actions", CALL)["go"] is True


def test_a_buyer_declines_an_action_on_the_result_page(bea, cast):
    task = offers(cast)
    run = task.agent.start()
    run.post("/actions", CALL)

    after = press(bea, bea.get(f"/tasks/{task.id}/"), "Decline")

    assert "Phone Birch." not in words(after)
    assert run.post("/actions", CALL).refusal == (403, "not_permitted")


def test_a_reviewer_settles_an_unknown_action_beside_its_finding(rita, bea, cast):
    task = cast.new_task(allow=["phone.call"])
    run = task.agent.start()
    run.post("/actions", CALL)
    page = rita.get(f"/tasks/{task.id}/handoffs/{run.request()['number']}/")
    assert "Phone Birch. outcome unknown" in words(page)
    assert "Settle A1" not in controls(bea.get(record(task, "A1")))
    form = press(rita, page, "Settle A1")
    assert press(rita, form, "Save the outcome", text="I asked.").status_code == 422

    after = words(press(rita, form, "Save the outcome", outcome="confirmed", text="I asked."))

    assert ("rita says that it was done: I asked." in after, "Nobody knows" in after) == (True, False)
    assert task.buyer.record("A1")["status"] == "confirmed"


def test_a_record_leads_to_the_prompt_that_it_covers(rita, task):
    task.agent.add("prompt", "Fix the totals, and rename the flag.")
    task.agent.add("work", "Fix the totals.", covers=["y1"])
    task.agent.request()

    assert "Fix the totals. Covers: Y1" in rita.read(f"/tasks/{task.id}/handoffs/1/")
    assert "Fix the totals, and rename the flag." in rita.read(record(task, "Y1"))
    assert task.agent.record("W1")["covers"] == ["Y1"]
