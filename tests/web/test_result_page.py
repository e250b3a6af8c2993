import re

import pytest

from tests.support.pages import words
from tests.web.buying import CRITERIA, HOSTILE, REF, between, controls, editor, offers, press, queries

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
        "Ledger The result Recommended: Alder Alder is the only one in time. Written by the agent, "
        "1 Mar 2027, 09:00 UTC. It answers revision 1 of the requirements, the present one. "
        "Price €12,500 met Rule: at most €15,000 stated The agent's reading The price is €12,500 alder.pdf, page 2"
    ) in words(page)
    assert "Its other evidence (1) Birch: Price, €9,900" in words(page)
    assert REF.findall(words(page)) == []
    assert "<mark>The price is EUR 9,900</mark>" in press(bea, page, "birch.txt, line 1").content.decode()


def test_a_buyer_accepts_in_one_click_and_a_second_does_no_harm(bea, ranked):
    page = bea.get(home(ranked))

    press(bea, page, "Accept")
    after = press(bea, page, "Accept")

    assert "Accepted by bea, 1 Mar 2027, 09:00 UTC." in words(after)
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
    assert "Cheaper. rita, 1 Mar 2027, 09:00 UTC. A buyer must confirm it." in words(ask(rita, "Cheaper."))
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
    assert "3 Mar 2027, 09:00 UTC" in words(page)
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
    assert list(controls(page)) == ["Tasks", "Choose an oven.", "Go back"]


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
    ranked.agent.add("question", "Which year?", default="This one.")
    few = queries(bea, home(ranked))
    more = [ranked.agent.claim(f"Firm {n}", "price", "€9,900", "EUR 9,900", "birch.txt") for n in range(6)]
    ranked.agent.result(selects="Alder", depends_on=["L1", *more], supersedes="X1")
    for n in range(3):
        ranked.agent.add("question", f"Question {n}?", default="No.")

    assert queries(bea, home(ranked)) == few


def test_a_change_that_is_not_in_force_leads_the_page_and_is_named_beside_accept(bea, ranked):
    ranked.reviewer.post("/messages", {"text": "Move the deadline to 1 Oct 2027."})
    page = bea.get(home(ranked))

    assert "Ledger Asked for, but not in force Move the deadline" in words(page)
    assert "A change was asked for, and this result does not take it into account." in words(page)
    assert re.findall(r'class="[^"]*primary[^>]*>([^<]*)', page.content.decode()) == ["Make this change"]

    after = press(bea, page, "Dismiss")

    assert after.redirect_chain == [(home(ranked), 302)]
    assert re.findall(r'class="[^"]*primary[^>]*>([^<]*)', after.content.decode()) == ["Accept"]


def test_a_stale_result_still_says_who_accepted_it(bea, ranked):
    ranked.buyer.do("accept", "X1")
    ranked.buyer.revise(add=[{"kind": "criterion", "text": "Quiet."}])

    assert between(bea.get(home(ranked)), "The last result is out of date", "The requirements changed") == (
        "Accepted by bea, 1 Mar 2027, 09:00 UTC, before it went out of date."
    )


def test_an_answered_question_stays_with_its_answer(bea, ranked):
    ranked.agent.add("question", "Ask Birch?")

    inbox = bea.do(f"{home(ranked)}records/Q2/answer/", text="Yes, by phone.")

    assert ("Your answer is saved." in words(inbox), REF.findall(words(inbox))) == (True, [])
    for rest in ("", "requirements/"):
        assert "Answered question Ask Birch? bea answered: Yes, by phone." in bea.read(home(ranked) + rest)


@pytest.mark.parametrize(("ending", "state"), [("/finish", "active"), ("/stop", "stopped")])
def test_words_that_change_no_requirement_are_passed_to_the_agent_once(bea, rita, ranked, ending, state):
    ranked.buyer.post(ending)["state"]
    bea.do(f"{home(ranked)}records/X1/ask-for-changes/", text="Please explain why Birch lost.")
    page = editor(bea, ranked, "?message=U1").send()
    assert rita.post(controls(page)["Pass it to the agent"][0]).status_code == 403

    told = [words(press(bea, page, "Pass it to the agent")) for _ in range(2)]

    assert ("It is passed to the agent" in told[0], "already been dealt with" in told[1]) == (True, True)
    work = ranked.buyer.get("/records?kind=work")["items"]
    assert [(one["text"], one["status"], one["author"]) for one in work] == [
        ("Please explain why Birch lost.", "open", "bea")
    ]
    assert (ranked.buyer.statuses("request"), ranked.buyer.get()["state"]) == ({"U1": "closed"}, state)


@pytest.mark.parametrize(
    ("url", "label"), [("/", "Dismiss Make it cheaper."), ("/tasks/{}/requirements/edit/?message=U1", "Dismiss")]
)
def test_a_message_is_dismissed_from_the_inbox_and_from_the_form(bea, ranked, url, label):
    ranked.reviewer.post("/messages", {"text": "Make it cheaper."})

    press(bea, bea.get(url.format(ranked.id)), label)

    assert ranked.buyer.statuses("request") == {"U1": "closed"}


def test_a_status_reply_goes_once_the_task_moves_on_or_time_passes(bea, ranked, clock):
    def shown_after(event):
        assert "You wrote" in words(bea.do(f"{home(ranked)}requirements/message/", text="How is it going?"))
        event()
        return "You wrote" in bea.read(home(ranked))

    events = [lambda: None, lambda: ranked.buyer.do("accept", "X1"), lambda: clock.advance(minutes=11)]

    assert [shown_after(event) for event in events] == [True, False, False]


def test_a_task_with_rules_and_no_documents_asks_for_them(bea, cast):
    task = cast.new_task(criteria=CRITERIA)
    assert controls(bea.get(home(task)))["Upload the documents"][0] == f"{home(task)}documents/#upload"

    task.buyer.upload("offer.txt", b"An offer.")

    assert "Upload the documents" not in controls(bea.get(home(task)))


def test_between_runs_the_page_says_in_plain_words_that_the_agent_waits(bea, ranked):
    ranked.agent.start().end()

    assert "The agent does no more until you ask it to, or change something." in bea.read(home(ranked))


def test_every_page_of_a_task_has_the_same_tabs_and_marks_its_own(task, ada):
    task.agent.claim("Oven", "price", 1)
    tabs = ["Overview", "Requirements", "Comparison", "Documents", "Runs", "Ledger"]

    for current, path in zip(tabs, ["?tab=closed", *(f"{tab.lower()}/" for tab in tabs[1:])], strict=True):
        page = ada.get(f"/tasks/{task.id}/{path}").content.decode()
        nav = page.partition("task-nav")[2].partition("</nav>")[0]
        assert re.findall(r">(\w+)</a>", nav) == tabs
        assert re.findall(r'aria-current="page">(\w+)', nav) == [current]
