"""Promise 4, for delegations: a child may do only what all its ancestors may do now."""

import pytest

from handoffs.reads.verify import verify_all
from tests.support.trees import act, child_of, complete, delegate


@pytest.fixture
def task(cast):
    constraints = ["Buy nothing from abroad."]
    return cast.new_task(
        criteria=["It is organic."],
        constraints=constraints,
        allow=["mail.*"],
        forbid=["mail.bulk"],
        budget={"steps": 10},
    )


def chain(task, **fields):
    """A live run at each of three levels."""
    top = task.agent.start()
    middle = child_of(task, top, **fields).agent.start()
    return top, middle, child_of(task, middle).agent.start()


def rules_of(speaker):
    found = speaker.get("/records?live=true")["items"]
    return sorted(record["text"] for record in found if record["kind"] in ("constraint", "permission"))


def test_a_grandchild_has_the_constraints_and_no_more_than_was_passed_on(task):
    _, _, worker = chain(task, allow=["mail.send"])
    assert rules_of(worker) == ["Allowed: mail.send", "Buy nothing from abroad.", "Forbidden: mail.bulk"]
    verbs = ("mail.send", "mail.draft", "mail.bulk")
    assert [act(worker, verb, key=verb).status for verb in verbs] == [201, 202, 403]


@pytest.mark.parametrize("allow", [["*"], ["git.push"], ["mail.send", "mail*"], ["mail.bulk"]])
def test_wider_permissions_are_refused(task, allow):
    assert delegate(task.agent.start(), allow=allow).refusal == (403, "not_permitted")


def test_an_empty_list_allows_nothing_and_a_proposal_is_not_passed_on(task):
    task.agent.post("/records", {"kind": "permission", "verb": "git.push", "effect": "allow"})
    run = task.agent.start()
    assert delegate(run, allow=["git.push"]).refusal == (403, "not_permitted")
    assert act(child_of(task, run, allow=[]).agent.start()).status == 202


def test_later_rules_reach_a_live_grandchild(task):
    _, _, worker = chain(task)
    task.buyer.revise(
        add=[{"kind": "constraint", "text": "Pay no deposit."}],
        replace=[{"ref": "C1", "text": "Buy nothing from outside the EU."}],
        remove=["P1"],
    )

    assert rules_of(worker) == ["Buy nothing from outside the EU.", "Forbidden: mail.bulk", "Pay no deposit."]
    assert worker.step()["notices"] == [
        "The requirements are now at revision 2. Read `handoffs handover` before going on."
    ]
    assert (act(worker).status, worker.result(revision=1).refusal) == (202, (409, "stale_result"))
    assert worker.findings() == [("requirement_removed", "P1")]
    assert [revision["by"] for revision in worker.get("/revisions")["items"]] == ["bea"]
    assert [verdict.problems for verdict in verify_all()] == [[], [], []]


def test_a_changed_aim_is_shown_below_without_becoming_the_childs_own(task):
    top, _, worker = chain(task)
    task.buyer.revise(replace=[{"ref": "R1", "text": "It need not be organic."}])
    assert worker.line("M1") == "M1 [new criterion of the task that delegated this one; by bea] It need not be organic."
    assert (worker.get()["revision"], worker.statuses("criterion")) == (2, {})
    assert "asked at revision 1" in top.line("T1")


def test_a_proposed_constraint_is_passed_on_as_one_until_it_is_confirmed(task):
    top, _, worker = chain(task)
    ref = top.add("constraint", "Ask for samples first.")
    assert (worker.line("C2"), worker.get()["revision"]) == ("C2 [unconfirmed; agent] Ask for samples first.", 1)
    task.reviewer.revise(confirm=[ref])
    assert (worker.line("C3"), worker.get()["revision"]) == ("C3 Ask for samples first.", 2)


def test_a_change_above_makes_the_childs_approved_handoff_stale(task):
    child = child_of(task, task.agent.start())
    child.reviewer.approve(child.agent.request())
    task.reviewer.revise(add=[{"kind": "constraint", "text": "Pay no deposit."}])
    assert child.agent.handoffs() == ["stale"]


def test_nobody_loosens_a_child_past_its_parent(task):
    child = child_of(task, task.agent.start(), allow=[])
    grant = {"kind": "permission", "effect": "allow"}
    assert child.agent.do("close", "C1").refusal == (403, "forbidden")
    assert child.buyer.revise(remove=["C1"]).refusal == (403, "forbidden")
    assert child.buyer.revise(add=[grant | {"verb": "git.push"}]).refusal == (403, "not_permitted")

    assert child.buyer.revise(add=[grant | {"verb": "mail.send"}]).status == 201
    task.buyer.revise(remove=["P1"])
    assert rules_of(child.agent) == ["Buy nothing from abroad.", "Forbidden: mail.bulk"]


def test_spending_is_charged_upwards_and_a_siblings_spending_counts(task):
    top = task.agent.start()
    top.step(2)
    sent = delegate(top, budget={"steps": 50, "cost": 3})
    assert sent["budget"] == {"steps": 8, "cost": 3}
    one = task.on(sent["task"]).agent.start()
    other = child_of(task, top, distinct_from=["T1"], budget={"steps": 6}).agent.start()
    below_other = child_of(task, other).agent.start()

    one.step(5)
    assert [speaker.get()["budget_left"]["steps"] for speaker in (top, one, below_other)] == [3, 3, 3]
    assert one.step(3)["go"] is False
    assert [act(below_other).refusal, delegate(below_other).refusal] == [(409, "budget_spent")] * 2

    task.buyer.revise(budget={"steps": 20})
    assert (act(below_other).status, act(one, "mail.draft").refusal) == (201, (409, "budget_spent"))
    assert [verdict.problems for verdict in verify_all()] == [[]] * 4


def test_an_unsettled_action_blocks_its_repeat_across_the_tree(task):
    top, middle, worker = chain(task)
    act(worker)
    complete(worker, "failed")

    refused = act(top, key="another")
    assert (refused.refusal, refused.body["task"]) == ((409, "outcome_unknown"), middle.record("T1")["task"])
    worker.post("/actions/A1/receipts", {"outcome": "confirmed", "text": "Sent."})
    again = act(top)
    assert (again.status, again["go"], again["receipt"]["text"]) == (200, False, "Sent.")


def test_what_a_buyer_declined_is_not_asked_again_through_a_delegate(task):
    top, _, worker = chain(task)
    task.buyer.post(f"/actions/{act(top, 'order.place')['ref']}/decline")
    assert act(worker, "order.place", key="fresh").refusal == (403, "not_permitted")


def test_a_step_clock_above_holds_the_whole_tree(task):
    top, middle, worker = chain(task)
    top.post("/snapshots", {"text": "Before the order.", "max_steps": 2})
    assert middle.step(2)["go"] is False
    assert act(worker).refusal == (409, "budget_spent")
    task.reviewer.post("/snapshots/Z1/release")
    assert act(worker).status == 201


def test_delegations_go_ten_deep(cast):
    task = cast.new_task()
    run = task.agent.start()
    for _ in range(10):
        run = child_of(task, run).agent.start()
    assert "at most 10 deep" in delegate(run).body["detail"]


def test_a_second_child_does_not_redo_what_the_first_did_before_it_failed(task):
    top = task.agent.start()
    first = child_of(task, top).agent.start()
    act(first)
    first.post("/actions/A1/receipts", {"outcome": "confirmed", "text": "Sent."})
    top.post("/delegations/T1/cancel")
    assert "it took 1 action all the same, not to be repeated" in top.line("T1")

    second = child_of(task, top).agent.start()
    assert act(second, text="Send the order now.").refusal == (409, "action_changed")


def test_a_tightened_policy_reaches_open_children(cast):
    task = cast.new_task(review="never")
    _, _, worker = chain(task)
    task.lead.patch({"review": "always"})
    assert worker.get()["review"] == "always"
    assert [verdict.problems for verdict in verify_all()] == [[], [], []]
