import re

from tests.support.pages import Visitor, words


def turns(visitor):
    response = visitor.get("/")
    return {str(turn): [item.why for item in items] for turn, items in response.context["turns"] if items}


def test_rows_are_grouped_by_whose_turn_it_is(rita, bea, stalled, cast):
    stalled.agent.add("work", "Look again.")
    running = cast.new_task("Running.")
    running.agent.start().add("question", "Which year?")
    cast.new_task("Fresh.")

    review, answer = ["Handoff 1 needs a review"], ["A question needs the buyer's answer"]
    agents = {"An agent's turn": ["Run 1 is at work", "Waiting for its first run"]}
    assert turns(rita) == {"Your turn": review, "Someone else's turn": answer, **agents}
    assert turns(bea) == {"Your turn": answer, "Someone else's turn": review, **agents}
    assert "Inbox 1 waiting for you" in rita.read("/tasks/")


def test_a_decided_handoff_becomes_the_agents_turn_and_a_stopped_task_nobodys(rita, stalled):
    stalled.reviewer.approve(stalled.lead.get("/handoffs/1"))
    assert turns(rita) == {"An agent's turn": ["Handoff 1 is approved, and no run has started yet"]}

    stalled.reviewer.post("/handoffs/1/send-back", {"comment": "No."})
    assert turns(rita) == {"An agent's turn": ["Handoff 1 was sent back for a repair run"]}

    stalled.reviewer.post("/stop")
    assert turns(rita) == {}
    assert "Nothing is waiting for you." in rita.read("/")


def test_a_question_past_its_deadline_leaves_the_inbox_with_every_worker_stopped(clock, bea, task):
    task.agent.add("question", "Which year?", deadline="1h")
    assert "Your turn" in turns(bea)

    clock.advance(hours=2)

    assert "Your turn" not in turns(bea)


def test_answering_from_the_inbox_leads_back_to_it(bea, task):
    task.agent.add("question", "Which year?", recommendation="This one.")
    url = re.search(r'href="([^"]+/answer/)"', bea.get("/").content.decode())[1]
    assert "Which year? Recommended: This one." in bea.read(url)

    response = bea.do(url, text="2027")

    assert "Your answer to Q1 is saved." in words(response)
    assert response.redirect_chain == [("/", 302)]
    assert 'Q1 [answered by bea: "2027"; agent] Which year?' in task.agent.handover()


def test_the_strip_says_when_the_list_has_changed(rita, task):
    strip = re.search(r'data-poll hx-get="([^"]+)"', rita.get("/").content.decode())[1]
    assert rita.get(strip, headers={"HX-Request": "true"}).status_code == 204

    task.agent.post("/handoffs")

    assert words(rita.get(strip, headers={"HX-Request": "true"})) == "What is waiting for you has changed. Show it"


def test_the_commands_that_connect_an_agent_show_until_there_is_one(rita, stalled):
    otto = Visitor("otto")

    assert "handoffs init" in otto.read("/")
    assert "handoffs init" not in rita.read("/")
    assert turns(otto) == {}
