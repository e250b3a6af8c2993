"""Promise 10: work is written down before it is sent, and asking again does not send it again."""

import pytest

from handoffs.models import Task
from handoffs.reads.verify import verify_all
from tests.support import races
from tests.support.trees import ASK, child_of, complete, delegate


def test_the_child_exists_and_is_listed_when_go_is_given(task, clock):
    run = task.agent.start()
    sent = delegate(run, ask=ASK)
    child = task.on(sent["task"])

    assert (sent.status, sent.body) == (201, {"ref": "T1", "task": child.id, "go": True})
    assert run.line("T1") == (
        f"T1 [open, do not send it again; due 2027-03-01 10:00 UTC; task {child.id}; agent] "
        "Find a supplier of flour. | To: sourcing"
    )
    assert child.agent.handover().splitlines()[1:4] == [
        "Goal",
        "G1 [delegated; agent] Find a supplier of flour.",
        "I1 [due 2027-03-01 10:00 UTC; answer with handoffs complete; agent] "
        '{"item":"flour","quantity":40,"budget":1000}',
    ]
    seen = child.agent.get().body
    assert (seen["parent"], seen["deadline"], seen["ask"]) == (task.id, "2027-03-01T10:00:00Z", ASK)
    assert child.agent.post("/runs").status == 201
    assert [verdict.problems for verdict in verify_all()] == [[], []]


@pytest.mark.parametrize("finished", [False, True])
def test_a_reset_agent_that_sends_again_in_other_words_gets_the_first(cast, finished):
    task = cast.new_task(review="never")
    first = task.agent.start()
    child = child_of(task, first)
    if finished:
        complete(child.agent)

    again = delegate(task.agent.start(takeover=True), "We still need flour: get offers.", to="Procurement Bot")

    assert (again.refusal, again.body["ref"], again.body["task"]) == ((409, "already_delegated"), "T1", child.id)
    assert Task.objects.count() == 2


def test_a_retry_gives_the_same_child_and_no_second_go(task):
    run = task.agent.start()
    first = delegate(run, key="once")
    assert delegate(run, key="once").body == first.body | {"go": False}


def test_other_work_names_every_delegation_that_stands(task):
    run = task.agent.start()
    delegate(run)
    assert delegate(run, "Find yeast.", distinct_from=["T1"])["ref"] == "T2"
    assert delegate(run, "Find salt.", distinct_from=["T1"]).body["ref"] == "T2"
    assert delegate(run, "Find salt.", distinct_from=["T1", "T2", "G1"]).invalid == ["distinct_from"]
    assert delegate(run, "Find salt.", distinct_from=["T1", "T2"])["ref"] == "T3"


def test_work_that_failed_may_be_sent_anew(task):
    run = task.agent.start()
    complete(child_of(task, run).agent, "failed")
    assert delegate(run)["ref"] == "T2"


def test_a_list_fans_out_all_or_none(task):
    run = task.agent.start()
    one, other = ({"to": to, "text": "Quote for flour.", "deadline": "1h"} for to in ("north", "south"))

    assert run.post("/delegations", [one, other | {"deadline": "2001-01-01T00:00:00Z"}]).invalid == ["1.deadline"]
    assert run.post("/delegations", [one, one | {"to": "North"}]).invalid == ["1.text"]
    assert Task.objects.count() == 1
    sent = run.post("/delegations", [one, other], key="k")["items"]
    assert [(item["ref"], item["go"]) for item in sent] == [("T1", True), ("T2", True)]
    assert run.post("/delegations", [one, other], key="k")["items"] == [item | {"go": False} for item in sent]
    assert run.post("/delegations", [one, other]).refusal == (409, "already_delegated")


def test_a_completion_is_keyed_by_the_child(task):
    run = task.agent.start()
    worker = child_of(task, run).agent.start()

    assert complete(worker, result={"a": 1, "b": [2.0]}).status == 201
    assert complete(worker, result={"b": [2], "a": 1}).status == 200
    assert complete(worker, result={"a": 2}).refusal == (409, "already_completed")
    assert complete(worker, "failed", result={"a": 1, "b": [2.0]}).refusal == (409, "already_completed")
    assert (run.record("T1")["status"], run.record("T1")["result"]) == ("completed", {"a": 1, "b": [2.0]})
    assert (worker.get()["state"], worker.runs()) == ("done", ["ended"])
    assert run.step()["notices"] == ["T1 is now completed."]


def test_finished_and_dealt_with_are_separate_states(task):
    run = task.agent.start()
    child = child_of(task, run)
    assert run.do("close", "T1").refusal == (409, "wrong_state")
    complete(child.agent)
    assert run.line("T1").endswith('| To: sourcing | Result: {"supplier":"Madeup Mills"}')
    answer = run.result(depends_on=["T1"])["ref"]
    assert run.post("/records", {"kind": "note", "text": "n", "supersedes": "T1"}).refusal == (409, "wrong_state")

    assert run.do("close", "T1")["status"] == "closed"
    assert complete(child.agent).status == 200
    assert (run.line("T1"), run.record("T1")["status"], run.record(answer)["status"]) == (None, "closed", "current")


def test_every_open_delegation_survives_a_flood_of_records(task):
    run = task.agent.start()
    delegate(run)
    run.post("/records", [{"kind": "observation", "text": f"Row {n} is there."} for n in range(500)])
    assert run.sections()["Delegations"] == ["T1"]


def test_only_a_live_ordinary_run_delegates(task):
    assert delegate(task.agent).refusal == (409, "no_run")
    assert delegate(task.buyer).refusal == (403, "forbidden")
    run = task.agent.start()
    task.reviewer.post(f"/handoffs/{run.request()['number']}/send-back", {"comment": "Say why."})
    assert delegate(run).refusal == (409, "run_ended")
    assert delegate(task.agent.start()).refusal == (403, "not_permitted")


@pytest.mark.django_db(transaction=True)
def test_of_ten_at_once_one_is_sent_and_one_completion_stands(task):
    run = task.agent.start()
    sent = races.together(*(lambda n=n: delegate(run, f"Find flour, wording {n}.") for n in range(10)))
    assert sorted(answer.status for answer in sent) == [201] + [409] * 9

    child = task.on(sent[0].body["task"])
    calls = [lambda n=n: complete(child.agent, result={"n": n}) for n in range(5)]
    *done, _, _ = races.together(*calls, lambda: run.add("note", "Meanwhile."), run.step)
    assert sorted(answer.status for answer in done) == [201] + [409] * 4
    assert run.record("T1")["result"] == {"n": [answer.status for answer in done].index(201)}
    assert [verdict.problems for verdict in verify_all()] == [[], []]


def test_dealing_with_a_delegation_does_not_bring_back_the_text_that_it_was_sent_from(task):
    run = task.agent.start()
    complete(child_of(task, run).agent)
    run.end()
    task.buyer.do("close", "T1")
    assert "Delegations completed and dealt with: 1." in task.agent.handover()
    assert task.agent.post("/runs").refusal == (409, "needs_review")
