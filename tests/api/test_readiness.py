import pytest


@pytest.fixture
def ready(clock, cast):
    def after_the_jobs():
        clock.run_jobs()
        return [task["ready_roles"] for task in cast.agent.get("/tasks?ready=true")["items"]]

    return after_the_jobs


def test_a_task_is_ready_when_new_and_again_once_its_handoff_is_approved(ready, task):
    seen = [ready()]
    run = task.agent.start()
    run.add("decision", "Use the sample.")
    seen.append(ready())
    handoff = run.request()
    seen.append(ready())
    task.reviewer.approve(handoff)
    seen.append(ready())

    assert seen == [[["main"]], [], [], [["main"]]]


@pytest.mark.parametrize("policy", ["always", "flagged", "never"])
@pytest.mark.parametrize("leave", ["end", "request", "vanish"])
def test_a_run_that_did_nothing_does_not_make_the_task_ready_again(ready, clock, cast, policy, leave):
    run = cast.new_task(review=policy).agent.start()
    run.step()

    if leave != "vanish":
        getattr(run, leave)()
    clock.advance(hours=1)

    assert ready() == []


def test_without_reviews_a_run_that_wrote_and_asked_for_a_handoff_is_followed_by_another(ready, cast):
    run = cast.new_task(review="never").agent.start()
    run.add("decision", "Use the sample.")
    run.request()

    assert ready() == [["main"]]


def test_an_answer_wakes_a_task_that_was_waiting_for_it(ready, cast):
    task = cast.new_task(review="never")
    run = task.agent.start()
    run.add("question", "Credit notes?")
    run.end()
    assert ready() == []

    task.buyer.do("answer", "Q1", text="No.")

    assert ready() == [["main"]]


def test_a_handoff_sent_back_is_ready_for_one_repair_run(ready, task):
    task.agent.request()
    task.reviewer.post("/handoffs/1/send-back", {"comment": "Cite evidence."})
    assert ready() == [["main"]]

    task.agent.start().end()

    assert ready() == []


def test_a_stopped_finished_spent_or_blocked_task_is_not_ready(ready, cast):
    cast.new_task().buyer.post("/stop")
    cast.new_task().buyer.post("/finish")
    cast.new_task(budget={"steps": 0})
    cast.new_task(handover_tokens=10)

    assert ready() == []


def test_each_agent_role_is_ready_on_its_own(ready, cast):
    cast.new_task(roles=["api", "ui"], review="never").agent.start(role="api")

    assert ready() == [["ui"]]
