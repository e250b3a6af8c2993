import re

from django.utils import timezone

from handoffs.models import Person
from handoffs.reads.actors import actors_of_person
from handoffs.reads.inbox import count_yours
from handoffs.rules.access import Role
from handoffs.writes import provisioning
from tests.support.api import Speaker
from tests.support.pages import Visitor, words


def turns(visitor):
    """The inbox's rows, once the top bar is seen to agree with them, there and on another page."""
    inbox, other = visitor.get("/"), visitor.get("/account/")
    rows = {str(turn): [item.why for item in items] for turn, items in inbox.context["turns"] if items}
    counts = [re.findall(r"Inbox (\d+) waiting for you", words(page)) for page in (inbox, other)]
    assert counts == [[str(len(rows["Your turn"]))] if "Your turn" in rows else []] * 2
    return rows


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


def test_the_top_bar_asks_only_about_kinds_that_the_readers_projects_have(stalled, django_assert_num_queries):
    stalled.agent.add("question", "Which year?")
    otto = actors_of_person(Person.objects.get(username="otto"))

    with django_assert_num_queries(1):
        assert count_yours(otto, timezone.now()) == 0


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

    assert "Your answer is saved." in words(response)
    assert response.redirect_chain == [("/", 302)]
    assert 'Q1 [answered by bea: "2027"; agent] Which year?' in task.agent.handover()


def test_the_strip_says_when_the_list_has_changed(rita, task):
    strip = re.search(r'data-poll hx-get="([^"]+)"', rita.get("/").content.decode())[1]
    assert rita.get(strip, headers={"HX-Request": "true"}).status_code == 204

    task.agent.post("/handoffs")

    assert words(rita.get(strip, headers={"HX-Request": "true"})) == "What is waiting for you has changed. Show it"


def test_the_commands_that_connect_an_agent_show_until_there_is_one(rita, stalled):
    otto = Visitor("otto")

    assert "handoffs connect claude" in otto.read("/")
    assert "handoffs init" in otto.read("/")
    assert "handoffs init" not in rita.read("/")
    assert turns(otto) == {}

    agent = Speaker(provisioning.create_token(Role.AGENT, "scout", "elsewhere"))
    assert "handoffs init" in otto.read("/")
    assert agent.get("/me").status == 200
    assert "handoffs init" not in otto.read("/")


def test_a_run_that_crashed_is_a_persons_turn_until_they_ask_for_another(clock, rita, task, cast):
    task.agent.start().end(reason="my-agent exited with status 1.")
    clock.run_jobs()

    assert list(turns(rita)) == ["Your turn"]
    for url in ("/", f"/tasks/{task.id}/", f"/tasks/{task.id}/handoffs/1/"):
        assert "my-agent exited with status 1." in rita.read(url)

    rita.do(f"/tasks/{task.id}/do/run-again/?handoff=1")
    assert turns(rita) == {"An agent's turn": ["Handoff 2 is approved, and no run has started yet"]}
    assert [ready["id"] for ready in cast.agent.get("/tasks?ready=true")["items"]] == [task.id]


def test_an_approval_that_no_runner_would_act_on_is_a_persons_turn(clock, rita, cast):
    task = cast.new_task(review="never")
    run = task.agent.start()
    run.add("decision", "Use the sample.")
    run.end()
    clock.run_jobs()

    assert list(turns(rita)) == ["Your turn"]
    assert "No runner starts it unasked" in rita.read(f"/tasks/{task.id}/handoffs/2/")


def test_a_spent_budget_is_the_buyers_turn(clock, rita, bea, cast):
    run = cast.new_task(review="never", budget={"steps": 1}).agent.start()
    run.step()
    run.request()
    clock.run_jobs()

    spent = ["The budget is spent, so no run can start"]
    assert (turns(bea), turns(rita)) == ({"Your turn": spent}, {"Someone else's turn": spent})


def test_a_run_that_has_gone_quiet_is_a_persons_turn(clock, rita, task):
    task.agent.start(lease="10m")
    clock.advance(minutes=9)
    assert turns(rita) == {"An agent's turn": ["Run 1 is at work"]}

    clock.advance(minutes=2)

    assert turns(rita) == {"Your turn": ["Run 1 has gone quiet without asking for a handoff"]}
