"""A reset gives no new mandate."""

import pytest

from tests.support.database import unchanged

MANDATE = [
    "Constraints",
    "C1 Never commit to main.",
    "Permissions",
    "P1 Allowed: report.submit",
    "P2 Forbidden: db.write",
    "Any other action outside the workspace needs a person's approval.",
    "Budget: 10 steps for the whole task.",
]
RESETS = {
    "a handoff": lambda task, run, clock: run.request(),
    "an exit": lambda task, run, clock: run.end(),
    "a takeover": lambda task, run, clock: None,
    "a silence": lambda task, run, clock: clock.advance(hours=1),
    "a stop": lambda task, run, clock: (task.buyer.post("/stop"), task.buyer.post("/resume")),
    "a finish": lambda task, run, clock: (run.post("/finish"), task.buyer.post("/resume")),
}


@pytest.fixture
def task(clock, cast):
    return cast.new_task(
        constraints=["Never commit to main."],
        allow=["report.submit"],
        forbid=["db.write"],
        budget={"steps": 10},
        review="never",
    )


@pytest.mark.parametrize("reset", RESETS)
def test_constraints_permissions_and_what_is_left_of_the_budget_carry_over(clock, task, reset):
    run = task.agent.start()
    run.step(7)
    RESETS[reset](task, run, clock)

    fresh = task.agent.post("/runs", {"takeover": reset == "a takeover"})

    assert fresh["text"].splitlines()[3:10] == MANDATE
    assert fresh["notices"] == ["Budget left: 3 steps."]


def test_a_spent_budget_starts_no_run_until_a_buyer_raises_it(task):
    run = task.agent.start()
    run.step(10)
    run.request()

    assert task.agent.post("/runs").refusal == (409, "budget_spent")
    for speaker in (task.agent, task.reviewer):
        assert speaker.revise(budget={"steps": 15}).refusal == (403, "forbidden")
    task.buyer.revise(budget={"steps": 15})
    assert task.agent.post("/runs")["notices"] == ["Budget left: 5 steps."]


def test_every_agent_role_draws_on_the_one_budget(cast):
    task = cast.new_task(roles=["api", "ui"], budget={"steps": 4}, review="never")
    api, ui = task.agent.start(role="api"), task.agent.start(role="ui")

    assert [api.step(3)["go"], ui.step()["go"], api.step()["go"]] == [True, False, False]


@pytest.mark.parametrize("ref", ["G1", "C1", "P2"])
def test_a_fresh_run_cannot_shed_a_requirement(task, ref):
    task.agent.start().request()
    fresh = task.agent.start()

    with unchanged():
        closed = fresh.do("close", ref)
        replaced = fresh.post("/records", {"kind": "constraint", "text": "Anything goes.", "supersedes": ref})

    assert [closed.refusal, replaced.refusal] == [(403, "forbidden")] * 2


def test_a_stop_outlasts_the_run(task):
    task.agent.start()
    task.reviewer.post("/stop")

    attempts = [task.agent.post("/runs", {"takeover": True}), task.agent.request(), task.agent.post("/finish")]

    assert [attempt.refusal for attempt in attempts] == [(409, "task_stopped")] * 3
    assert task.agent.post("/resume").refusal == (403, "forbidden")
