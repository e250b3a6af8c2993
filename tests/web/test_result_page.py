import pytest

from tests.support.pages import words
from tests.web.buying import HOSTILE, REF, controls, offers, press, queries

pytestmark = pytest.mark.usefixtures("clock")


@pytest.fixture
def ranked(cast):
    """Q1 is the server's, from before Alder was eligible."""
    task = offers(cast)
    task.agent.result(text="Alder is the only one in time.", selects="Alder", depends_on=["L1", "L2", "L3"])
    return task


def home(task):
    return f"/tasks/{task.id}/"


def test_the_page_leads_with_the_result_its_revision_and_its_quotes(bea, ranked):
    page = bea.get(home(ranked))

    assert (
        "Documents The result Recommended: Alder Alder is the only one in time. Written by the agent, "
        "01 Mar 2027, 09:00 UTC. It answers revision 1 of the requirements, the present one. "
        "Price €12,500 met Rule: at most €15,000 stated The agent's reading The price is €12,500 alder.pdf, page 2"
    ) in words(page)
    assert "Its other evidence (1) Birch: Price, €9,900" in words(page)
    assert REF.findall(words(page)) == []
    assert "<mark>The price is EUR 9,900</mark>" in press(bea, page, "birch.txt, line 1").content.decode()


def test_a_buyer_accepts_in_one_click_and_a_second_does_no_harm(bea, ranked):
    page = bea.get(home(ranked))

    press(bea, page, "Accept")
    after = press(bea, page, "Accept")

    assert "Accepted by bea, 01 Mar 2027, 09:00 UTC." in words(after)
    assert ("Accept" in controls(after), ranked.buyer.get()["state"]) == (False, "done")


def test_a_reviewer_cannot_accept(rita, ranked):
    assert "Accept" not in controls(rita.get(home(ranked)))
    assert "Only the buyer or admin role" in words(rita.do(f"{home(ranked)}records/X1/accept/?back=result"))
    assert "accepted_by" not in ranked.buyer.record("X1")


def test_a_result_that_went_stale_under_the_reader_is_not_accepted_and_no_longer_looks_like_an_answer(bea, ranked):
    page = bea.get(home(ranked))
    ranked.buyer.revise(add=[{"kind": "criterion", "text": "Quiet."}])

    after = press(bea, page, "Accept")

    assert f"The last result is out of date {ranked.buyer.record('X1')['problem']} It cannot be accepted." in words(
        after
    )
    assert ("Recommended" in words(after), "Accept" in controls(after)) == (False, False)
    assert ranked.buyer.get()["state"] == "active"


def test_a_replaced_result_is_refused_without_naming_a_ref(bea, ranked):
    page = bea.get(home(ranked))
    ranked.agent.result(text="Still Alder.", selects="Alder", supersedes="X1")

    text = words(press(bea, page, "Accept"))

    assert "Nothing was saved: this has changed since you opened the page." in text
    assert REF.findall(text) == []


def test_a_refused_result_is_mentioned_but_not_shown(bea, cast):
    task = offers(cast)
    task.agent.result(text="Take Birch.", selects="Birch")

    text = bea.read(home(task))

    assert "There is no result yet" in text
    assert "The candidate that it selects was not known to meet every rule." in text
    assert "Take Birch." not in text


def test_asking_for_changes_takes_a_buyer_to_the_revision_and_leaves_anyone_elses_request(bea, rita, ranked):
    def ask(visitor, text):
        return press(visitor, press(visitor, visitor.get(home(ranked)), "Ask for changes"), "Continue", text=text)

    assert ask(bea, " ").status_code == 422
    assert ask(bea, "Stop.").redirect_chain == [(f"{home(ranked)}requirements/edit/?message=U1", 302)]
    assert "rita asked for a change: “Cheaper.” It is not in force. It waits for a buyer." in words(
        ask(rita, "Cheaper.")
    )
    assert (ranked.buyer.get()["state"], ranked.buyer.get()["revision"]) == ("active", 1)


def test_a_missing_document_and_the_lack_of_a_candidate_are_said(bea, ranked):
    ranked.buyer.withdraw("alder.pdf")

    page = bea.get(home(ranked))

    assert "No candidate is known to meet every rule. No rule was relaxed. Answer the question" in words(page)
    assert "A document is missing. alder.pdf was withdrawn." in words(page)
    assert "Asked by Handoffs" in words(page)


def test_a_coding_task_opens_on_its_records(bea, stalled):
    text = bea.read(home(stalled))

    assert "The library broke it." in text
    assert [part for part in ("no result", "Comparison", "Message to the task") if part in text] == []


def test_an_act_on_the_records_leads_back_to_the_records(rita, ranked):
    records = press(rita, rita.get(f"{home(ranked)}?tab=records"), "Pin L1")

    assert records.redirect_chain == [(f"{home(ranked)}?tab=records", 302)]


@pytest.mark.parametrize(
    ("where", "label", "answer", "back"),
    [
        ("", "Take the recommendation", "Phone them.", ""),
        ("", "Take the default", "Leave it.", ""),
        ("?tab=records", "Take the default Q2", "Leave it.", "?tab=records"),
        ("records/Q2/answer/", "Take the recommendation", "Phone them.", None),
    ],
)
def test_a_question_is_answered_in_one_click(bea, rita, ranked, where, label, answer, back):
    ranked.agent.add("question", "Ask Birch?", recommendation="Phone them.", default="Leave it.", deadline="2d")
    page = bea.get(home(ranked) + where)
    assert "03 Mar 2027, 09:00 UTC" in words(page)
    assert label not in controls(rita.get(home(ranked) + where))

    after = press(bea, page, label)

    assert after.redirect_chain == [("/" if back is None else home(ranked) + back, 302)]
    assert [ranked.buyer.record("Q2")[name] for name in ("status", "answer")] == ["answered", answer]


def test_a_late_answer_in_own_words_is_taken(bea, ranked, clock):
    ranked.agent.add("question", "Ask Birch?", default="Leave it.", deadline="1h")
    clock.advance(hours=2)
    page = bea.get(home(ranked))
    assert "so the default applies. It can still be answered." in words(page)

    after = press(bea, press(bea, page, "Answer in your own words"), "Save the answer", text="I will.")

    assert (after.redirect_chain, REF.findall(words(after))) == ([(home(ranked), 302)], [])
    assert ranked.buyer.record("Q2")["answer"] == "I will."


def test_a_question_that_is_no_longer_open_offers_no_way_to_answer(bea, ranked):
    page = bea.get(f"{home(ranked)}records/Q1/answer/")

    assert "This question is no longer open." in words(page)
    assert list(controls(page)) == ["Tasks", "Choose an oven.", "Cancel"]


def test_the_way_back_is_never_an_address_from_the_link(bea, ranked):
    after = bea.post(f"{home(ranked)}records/X1/accept/?back=//elsewhere.example&page=//x")

    assert after["Location"] == home(ranked)


def test_an_agents_words_stay_text(bea, task):
    task.agent.add("observation", HOSTILE)
    task.agent.result(text=HOSTILE, selects=HOSTILE, depends_on=["O1"])
    task.agent.add("question", HOSTILE, recommendation=HOSTILE, default=HOSTILE)

    page = bea.get(home(task))

    assert (words(page).count(HOSTILE), b"<script>alert" in page.content) == (6, False)


def test_the_queries_do_not_grow_with_the_evidence(bea, ranked):
    few = queries(bea, home(ranked))
    more = [ranked.agent.claim(f"Firm {n}", "price", "€9,900", "EUR 9,900", "birch.txt") for n in range(6)]
    ranked.agent.result(selects="Alder", depends_on=["L1", *more], supersedes="X1")
    for n in range(3):
        ranked.agent.add("question", f"Question {n}?", default="No.")

    assert queries(bea, home(ranked)) == few
