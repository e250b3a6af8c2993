import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.support.forms import PageForm
from tests.support.pages import Visitor, words
from tests.web.buying import REF, address, between, editor, form_on, in_force, purchase, save

MARKUP = '"><img src=x></textarea>'


@pytest.fixture
def buying(cast):
    return purchase(cast)


def say(visitor, task, text, page="requirements/"):
    return PageForm(visitor.get(f"/tasks/{task.id}/{page}"), "back").send(text=text)


def test_everything_in_force_is_a_plain_sentence(bea, cast):
    cast.admin.call("PATCH", "/project", {"allow": ["report.write"]})["allow"]
    cast.admin.post("/project/rules", {"kind": "decision", "text": "We buy new.", "why": "The warranty."})["id"]
    task = purchase(cast)
    task.agent.start().step(3)

    assert between(bea.get(address(task)), "Change the requirements", "Message to the task") == (
        "Goal Choose a dishwasher. "
        "Criteria Installed before 1 October 2027. Checked as: Installed by is before 1 Oct 2027. "
        "It costs €15,000 at most. Checked as: Price is at most €15,000. The machine is quiet. "
        "Constraints Ask no supplier. "
        "Already decided We buy new. from the project Why: The warranty. "
        "Permissions The agent must never take any action that starts with “mail.”. "
        "The agent may take the action “report.write” without asking. from the project "
        "Any other action outside the agent's workspace needs a person's approval. "
        "The agent's budget The agent may use up to 2,000 steps. Still left: 1,997 steps."
    )


def test_the_history_says_who_asked_what_changed_and_what_went_stale(clock, rita, buying):
    buying.reviewer.post("/messages", {"text": "Make it silent."})
    buying.buyer.revise(replace=[{"ref": "R3", "text": "The machine is silent."}], message="U1", source="The chef")
    buying.admin.revise(remove=["P1"], check={"command": "make"})

    assert between(rita.get(address(buying)), "History", "\0") == (
        "Revision 3 saved by ada, 1 Mar 2027, 09:00 UTC Asked by: a test "
        "Permission removed Wording The agent must never take any action that starts with “mail.”. "
        "Agreed check changed Wording make No work had to be redone. "
        "Revision 2 saved by bea, 1 Mar 2027, 09:00 UTC Asked by: The chef Make it silent. "
        "Criterion changed Before The machine is quiet. After The machine is silent. "
        "It made one result and one finished piece of work out of date. "
        "Revision 1 bea created the task, 1 Mar 2027, 09:00 UTC"
    )


def test_a_proposal_is_confirmed_after_its_consequences_are_shown(rita, buying):
    buying.agent.add("constraint", "No gas.")

    checked = rita.post(address(buying, "C2/confirm/"))

    assert "Constraint added Wording No gas." in words(checked)
    assert "One result will be redone." in words(checked)
    assert in_force(buying, "constraint") == ["Ask no supplier."]
    save(checked)
    assert "Saved as revision 2." in words(save(checked))
    assert in_force(buying, "constraint") == ["Ask no supplier.", "No gas."]
    assert "already been dealt with" in words(rita.do(address(buying, "C2/confirm/")))


def test_a_proposal_is_not_confirmed_on_consequences_that_are_out_of_date(bea, buying):
    buying.agent.add("goal", "Choose an oven.")
    checked = bea.post(address(buying, "G2/confirm/"))
    buying.admin.revise(budget={"steps": 5})

    assert "Before Choose a dishwasher. After Choose an oven." in words(checked)
    assert "Someone else saved first." in words(save(checked))
    assert in_force(buying, "goal") == ["Choose a dishwasher."]


def test_only_a_buyer_puts_a_proposed_permission_in_force(rita, bea, buying):
    buying.agent.add("permission", "Harmless.", verb="pay.*", effect="allow")

    assert "may take any action that starts with “pay.” without asking. (Harmless.)" in rita.read(address(buying))
    assert ["Check and confirm" in who.read(address(buying)) for who in (rita, bea)] == [False, True]
    assert rita.post(address(buying, "P2/confirm/")).status_code == 403


def test_requests_and_proposals_are_dismissed_and_nothing_else_is(bea, buying):
    buying.lead.post("/messages", {"text": "Make it cheaper."})
    buying.agent.add("constraint", "No gas.")
    assert "Asked for, but not in force Make it cheaper." in bea.read(address(buying))

    answers = [bea.do(address(buying, f"{ref}/dismiss/")).status_code for ref in ("U1", "U1", "C2", "C1", "X1")]

    assert answers == [200] * 5
    assert [buying.buyer.statuses(kind) for kind in ("request", "constraint", "result")] == [
        {"U1": "closed"},
        {"C1": "current", "C2": "closed"},
        {"X1": "current"},
    ]
    assert "not in force" not in bea.read(address(buying))


@pytest.mark.parametrize("page", ["requirements/", ""])
def test_the_reply_to_a_status_question_stays_in_view(bea, buying, cast, page):
    response = say(bea, buying, "How is it going?", page)

    assert response.redirect_chain == [(f"/tasks/{buying.id}/{page}#message", 302)]
    assert "“How is it going?” The task is active at revision 1" in bea.read(f"/tasks/{buying.id}/{page}")
    assert "How is it going?" not in bea.read(address(cast.new_task()))
    assert (buying.buyer.get()["state"], buying.buyer.statuses("request")) == ("active", {})


def test_a_change_takes_a_buyer_to_the_form_and_tells_others_to_wait(bea, rita, buying):
    text = "Move the installation deadline to 15 Nov 2027."

    assert "It is not in force until a buyer confirms" in words(say(rita, buying, text))
    assert form_on(say(bea, buying, text)).values["R1-value"] == "15 Nov 2027"
    assert buying.buyer.get()["revision"] == 1


def test_a_plain_stop_stops_the_task(bea, buying):
    assert "The task is stopped. A buyer can resume it." in words(say(bea, buying, "Stop."))
    assert buying.buyer.get()["state"] == "stopped"


@pytest.mark.parametrize(
    ("text", "advice"), [(" ", "Write a message first."), ("w" * 20_001, "The limit is")], ids="ab"
)
def test_a_message_that_cannot_be_sent_is_kept(bea, buying, text, advice):
    response = say(bea, buying, text)

    assert (response.status_code, advice in words(response)) == (422, True)
    assert PageForm(response, "back").values["text"] == text


def test_a_message_leads_back_only_to_its_task(bea, buying):
    response = bea.post(address(buying, "message/"), {"text": "Status?", "back": "https://example.org/"})

    assert response["Location"] == address(buying, "#message")


def test_the_page_and_its_buttons_are_for_the_project_alone(buying):
    otto = Visitor("otto")
    posts = [otto.post(address(buying, rest), {"text": "Stop."}) for rest in ("message/", "C1/confirm/", "C1/dismiss/")]

    assert {response.status_code for response in (otto.get(address(buying)), *posts)} == {404}


def crowd(task, word):
    task.agent.add("constraint", word)
    task.agent.add("question", word, recommendation=word)
    task.agent.claim(word, word, word)
    task.buyer.post("/messages", {"text": f"Make it {word} and cheaper."})["ref"]
    rule = {"field": word, "op": "=", "value": word}
    added = [{"kind": "criterion", "text": word, "rule": rule}, {"kind": "constraint", "text": word, "paths": [word]}]
    task.buyer.revise(add=added, source=word)["revision"]


def test_text_stays_text_and_no_ref_shows(bea, buying):
    crowd(buying, f"{MARKUP}\u202e")
    form = editor(bea, buying, "?message=U1")
    pages = [
        say(bea, buying, "Status?"),
        bea.get(form.action + "?message=U1"),
        form.send(G1_text=MARKUP, source=MARKUP),
    ]

    for page in pages:
        assert MARKUP in words(page)
        assert "<img" not in page.content.decode()
        assert not REF.search(words(page))
    assert "\u202e" not in words(pages[0])


def test_the_number_of_queries_does_not_grow_with_the_task(bea, buying):
    def queries():
        counts = []
        for look in (
            lambda: bea.get(address(buying)),
            lambda: editor(bea, buying, "?message=U1").send(R1_value="1 Dec 2027"),
        ):
            with CaptureQueriesContext(connection) as made:
                assert look().status_code == 200
            counts.append(len(made))
        return counts

    crowd(buying, "first")
    few = queries()
    for word in "abcdef":
        crowd(buying, word)

    assert queries() == few


def test_a_spent_budget_leads_a_buyer_to_the_form(bea, rita, cast):
    task = cast.new_task(budget={"steps": 0})
    task.agent.request()["number"]

    for page in (address(task), f"/tasks/{task.id}/handoffs/1/"):
        assert ['edit/#budget"' in who.get(page).content.decode() for who in (bea, rita)] == [True, False]
