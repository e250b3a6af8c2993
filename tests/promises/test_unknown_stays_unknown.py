"""Unknown stays unknown until a receipt settles it, and work is written down before it is sent."""

from collections import Counter
from functools import partial

import pytest

from tests.support.database import ledger_problems
from tests.support.races import together

SUBMIT = {"key": "batch-7", "verb": "report.submit", "text": "Submit batch 7.", "check": "reportctl status 7"}
PUSH = {"key": "push", "verb": "git.push", "text": "Push the fix."}


@pytest.fixture
def task(cast):
    yield cast.new_task(allow=["report.*", "mail.*"], forbid=["mail.send"], review="never")
    assert ledger_problems() == []


@pytest.fixture
def run(task):
    return task.agent.start()


def receipt(speaker, outcome, ref="A1", **more):
    return speaker.post(f"/actions/{ref}/receipts", {"outcome": outcome, "text": f"It {outcome}.", **more})


@pytest.mark.django_db(transaction=True)
def test_go_is_given_once_however_many_ask(run):
    replies = together(*[partial(run.post, "/actions", SUBMIT)] * 10)

    assert Counter(reply.refusal for reply in replies) == {(201, None): 1, (409, "outcome_unknown"): 9}


def test_a_retry_gets_no_second_go_and_a_done_deed_gives_its_receipt(run):
    issued = {"ref": "A1", "status": "issued"}
    assert [run.post("/actions", SUBMIT, key="k").body for _ in range(2)] == [
        issued | {"go": go} for go in (True, False)
    ]
    receipt(run, "confirmed")

    again = run.post("/actions", SUBMIT)

    assert (again.status, again["go"], again["receipt"]["text"]) == (200, False, "It confirmed.")
    assert run.post("/actions", SUBMIT | {"text": "Other."}).refusal == (409, "action_changed")
    assert run.post("/actions", SUBMIT | {"key": "on purpose"})["go"] is True
    assert run.line("A1") == (
        "A1 [done; agent] Submit batch 7. | report.submit | Key: batch-7 | Receipt: It confirmed."
    )


@pytest.mark.parametrize("how", ["timeout", "end"])
def test_without_a_receipt_an_action_is_unknown_and_blocks_a_repeat(task, run, clock, how):
    earlier = run.check(0, "reportctl status 7")
    run.post("/actions", SUBMIT | {"target": "7"})
    if how == "timeout":
        clock.advance(minutes=11)
    else:
        assert "outcome unknown" in run.request()["text"]
        run = task.agent.start()

    assert run.line("A1") == (
        "A1 [outcome unknown, check before any retry; issued 2027-03-01 09:00 UTC; agent] Submit batch 7. "
        "| report.submit 7 | Key: batch-7 | Read-only check: reportctl status 7"
    )
    assert (run.sections()["Actions not yet settled"], run.findings()) == (["A1"], [("unknown_action", "A1")])
    for twin in ({"target": "7"}, {"key": "new", "target": "7", "text": "Reworded."}, {"key": "new"}):
        assert run.post("/actions", SUBMIT | twin).refusal == (409, "outcome_unknown")
    assert [run.post("/finish").refusal, run.do("close", "A1").refusal] == [(409, "wrong_state")] * 2
    assert run.post("/actions", SUBMIT | {"key": "batch-8", "target": "8"})["go"] is True

    assert receipt(run, "failed", evidence=[earlier]).refusal == (409, "needs_evidence")
    assert receipt(run, "failed", evidence=[run.check(1, "reportctl status 7")])["status"] == "failed"
    again = run.post("/actions", SUBMIT | {"target": "7"})
    assert again.body == {"ref": "A1", "status": "issued", "go": True, "attempt": 2}


def test_receipts_that_disagree_are_both_kept_until_a_reviewer_settles_them(task, run):
    run.post("/actions", SUBMIT)
    task.buyer.post("/stop")

    assert [receipt(run, outcome)["status"] for outcome in ("confirmed", "failed")] == ["confirmed"] * 2
    assert [one["outcome"] for one in task.agent.record("A1")["receipts"]] == ["confirmed", "failed"]
    assert task.agent.findings() == [("unknown_action", "A1")]
    assert receipt(task.buyer, "failed").refusal == (403, "forbidden")

    assert receipt(task.reviewer, "failed")["status"] == "failed"
    assert task.agent.findings() == []


def test_a_forbidden_verb_is_refused_on_record_whatever_else_allows_it(task, run):
    mail = {"key": "m", "verb": "Mail.Send", "text": "Ask for a discount."}

    assert [run.post("/actions", mail).refusal for _ in range(2)] == [(403, "not_permitted")] * 2
    assert task.agent.statuses("action") == {"A1": "refused"}
    assert [task.buyer.post("/actions/A1/approve").refusal, receipt(run, "confirmed").refusal] == [
        (409, "wrong_state")
    ] * 2
    assert task.agent.post("/actions", mail).refusal == (409, "no_run")


def test_an_approval_is_a_buyers_and_covers_one_attempt(task, run):
    run.add("permission", "Pushing is fine.", verb="git.push", effect="allow")
    for _ in range(3):
        assert run.post("/actions", PUSH).body == {"ref": "A1", "status": "awaiting_approval", "go": False}
        task.reviewer.approve(run.request())
        run = task.agent.start()

    assert [speaker.post("/actions/A1/approve").status for speaker in (run, task.reviewer, task.buyer)] == [
        403,
        403,
        200,
    ]
    assert run.post("/actions", PUSH)["go"] is True
    receipt(run, "failed")
    assert run.post("/actions", PUSH).status == 202


def test_an_approval_is_withdrawn_when_the_requirements_change(task, run):
    run.post("/actions", PUSH)
    task.buyer.post("/actions/A1/approve")

    assert task.buyer.revise(add=[{"kind": "constraint", "text": "Not on Fridays."}])["invalidated"] == ["A1"]
    assert run.post("/actions", PUSH).status == 202


def test_a_declined_action_stays_declined_under_a_new_key_until_the_buyer_relents(task, run):
    run.post("/actions", PUSH)
    assert task.buyer.post("/actions/A1/decline")["status"] == "declined"

    assert [run.post("/actions", PUSH | {"key": key}).refusal for key in ("push", "new")] == [
        (403, "not_permitted")
    ] * 2

    task.buyer.post("/actions/A1/approve")
    assert run.post("/actions", PUSH)["go"] is True


def test_no_action_is_issued_in_a_repair_run_or_past_the_budget(task, run):
    task.reviewer.post(f"/handoffs/{run.request()['number']}/send-back", {"comment": "Mend it."})
    repair = task.agent.start()
    assert repair.post("/actions", SUBMIT).refusal == (403, "not_permitted")

    task.reviewer.approve(repair.request())
    run = task.agent.start()
    task.buyer.revise(budget={"steps": 0})
    assert run.post("/actions", SUBMIT).refusal == (409, "budget_spent")


def test_a_deliberate_repeat_under_the_same_key_waits_for_the_outcome_of_the_last(run):
    again = SUBMIT | {"again": True}
    run.post("/actions", SUBMIT)
    assert run.post("/actions", again).refusal == (409, "outcome_unknown")
    receipt(run, "confirmed")

    assert run.post("/actions", again).body == {"ref": "A2", "status": "issued", "go": True}
    assert [run.post("/actions", body).refusal for body in (SUBMIT, again)] == [(409, "outcome_unknown")] * 2
