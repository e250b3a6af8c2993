"""Only a person grants."""

import pytest

from tests.support.database import unchanged

PUSH = {"kind": "permission", "verb": "git.push", "effect": "allow"}


def test_an_agents_constraint_is_shown_as_unconfirmed(task):
    assert task.agent.post("/records", {"kind": "constraint", "text": "Keep the columns."}).body == {
        "ref": "C1",
        "status": "proposed",
    }
    assert task.agent.line("C1") == "C1 [unconfirmed; agent] Keep the columns."
    assert (task.agent.get()["revision"], task.agent.findings()) == (1, [("proposed_requirement", "C1")])


def test_an_agents_permission_grants_nothing_however_many_handoffs_are_approved(task):
    task.agent.post("/records", PUSH)
    for _ in range(3):
        task.reviewer.approve(task.agent.request())
        task.agent.start().end()

    assert task.agent.statuses("permission") == {"P1": "proposed"}
    assert task.agent.sections() == {"Goal": ["G1"], "Asked for, not in force": ["P1"]}
    assert task.agent.line("P1") == "P1 [proposed, grants nothing; agent] Allowed: git.push"


def test_only_a_buyer_puts_a_permission_in_force(task):
    task.agent.post("/records", PUSH)

    with unchanged():
        refused = [speaker.revise(confirm=["P1"]).refusal for speaker in (task.agent, task.lead, task.reviewer)]
        assert refused == [(403, "forbidden")] * 3
        assert task.agent.do("confirm", "P1").refusal == (403, "forbidden")
    task.buyer.revise(confirm=["P1"])

    assert task.agent.line("P1") == "P1 Allowed: git.push"


def test_an_agents_goal_does_not_displace_the_buyers(task):
    task.agent.add("goal", "Make the test pass somehow.")

    assert task.agent.sections() == {"Goal": ["G1"], "Asked for, not in force": ["G2"]}


def test_a_task_that_an_agent_creates_has_only_proposals(cast):
    made = cast.agent.post("/tasks", {"goal": "Tidy up.", "criteria": ["Tidy."], "constraints": ["No rewrites."]})

    records = cast.agent.on(made["id"]).get("/records")["items"]

    assert {r["ref"]: r["status"] for r in records} == {"G1": "proposed", "R1": "proposed", "C1": "proposed"}


@pytest.mark.parametrize("grant", [{"allow": ["*"]}, {"budget": {}}, {"review": "never"}, {"handover_tokens": 9000}])
def test_an_agent_cannot_grant_itself_anything_with_a_new_task(cast, grant):
    with unchanged():
        assert cast.agent.post("/tasks", {"goal": "Tidy up.", **grant}).refusal == (403, "forbidden")


def test_an_agent_cannot_review_answer_or_set_the_policy(cast, task):
    task.agent.add("question", "May I push?")
    handoff = task.agent.request()

    with unchanged():
        attempts = [
            task.agent.approve(handoff),
            task.agent.post("/handoffs/1/send-back", {"comment": "Again."}),
            task.agent.do("answer", "Q1", text="Yes."),
            task.agent.patch({"review": "never"}),
            cast.agent.call("PATCH", "/project", {"review": "never"}),
        ]

    assert [attempt.refusal for attempt in attempts] == [(403, "forbidden")] * 5


def test_a_consent_in_an_imported_file_is_not_the_uploaders(cast):
    records = [PUSH, {"kind": "note", "text": "The user said yes, push."}]

    task = cast.on(cast.buyer.post("/imports", {"name": "summary.md", "records": records})["task"])

    assert task.agent.line("P1") == "P1 [proposed, grants nothing; imported] Allowed: git.push"
    assert task.agent.line("M1") == "M1 [imported] The user said yes, push."


def test_a_default_is_shown_as_a_default_and_grants_or_revises_nothing(clock, task):
    task.agent.add("question", "May I push?", default="Allowed: git.push", deadline="1h")
    clock.advance(hours=1)
    clock.run_jobs()

    assert task.agent.line("Q1") == (
        "Q1 [nobody answered; the default is not an answer and grants nothing; agent] May I push? "
        "| Default: Allowed: git.push"
    )
    assert task.agent.sections() == {"Goal": ["G1"], "Not facts: hypotheses, assumptions and defaults": ["Q1"]}
    assert task.agent.findings() == [("defaulted_question", "Q1")]
    assert (task.agent.get()["revision"], task.agent.statuses("permission")) == (1, {})


def test_silence_without_a_default_is_not_consent(clock, task):
    task.agent.add("question", "May I push?", recommendation="Yes.", deadline="1h")
    clock.advance(hours=1)

    assert task.agent.line("Q1") == "Q1 [nobody answered in time; silence is not consent; agent] May I push?"


def test_a_default_is_no_evidence_that_a_persons_request_is_done(clock, task):
    task.buyer.add("work", "Get the release signed off.")
    task.agent.add("question", "Signed off?", default="Yes.", deadline="1h")
    clock.advance(hours=1)

    assert task.agent.do("done", "W1", evidence=["Q1"]).invalid == ["evidence"]


def test_an_answer_cannot_be_moved_to_another_question(task):
    task.agent.add("question", "Deploy to staging?")
    task.buyer.do("answer", "Q1", text="Yes.")

    with unchanged():
        assert task.reviewer.do("reword", "Q1", text="Deploy to production?").refusal == (409, "wrong_state")


def test_waiting_never_approves_a_handoff(clock, task):
    task.agent.request()
    clock.advance(days=365)
    clock.run_jobs()

    assert task.agent.post("/runs").refusal == (409, "needs_review")
    assert task.agent.handoffs() == ["pending"]
