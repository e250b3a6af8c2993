"""A fork starts no more than was approved, spends the one budget, and brings forward only what still fits."""

import pytest

from handoffs.writes import jobs
from tests.support.api import Speaker
from tests.support.database import every_row, ledger_problems
from tests.support.pages import Visitor
from tests.support.trees import act, child_of, complete


def fork(run, count=2, **body):
    return run.post(f"/runs/{run.run}/fork", {"branches": count, **body})


def branches_of(run, count=2, **body):
    return [Speaker(one["token"], run=one["run"]).on(one["task"]) for one in fork(run, count, **body)["branches"]]


def score(run, *scores, **body):
    for number, value in enumerate(scores, start=1):
        given = {"branch": number, "command": "score", "exit_code": 0, "score": value, **body}
        assert run.in_run("").post(f"/runs/{run.run}/fork/scores", given).status == 200


def settle(run, winner):
    return run.in_run("").post(f"/runs/{run.run}/fork/settle", {"winner": winner})


def test_each_branch_reads_the_approved_text_once_and_reaches_nothing_else(task):
    approved = task.agent.request()
    task.reviewer.approve(approved)
    run = task.agent.start()
    run.add("note", "Never reviewed.")

    made = fork(run)

    assert [one["text"] for one in made["branches"]] == [approved["text"]] * 2
    assert (fork(run).status, fork(run).body) == (200, made.body)
    assert fork(run, 3).refusal == (409, "wrong_state")
    first, second = branches_of(run)
    assert first.on(task.id).get().status == Speaker(first.token, second.prefix).get().status == 404
    assert fork(first).refusal == (403, "forbidden")
    assert act(first).refusal == (403, "not_permitted")
    first.end()
    assert first.in_run("").post("/runs").refusal == (409, "needs_review")
    assert task.agent.post("/runs").refusal == (409, "run_live")
    assert first.token not in str(every_row())
    assert ledger_problems() == []


def test_neither_a_repair_run_nor_one_that_has_worked_can_fork(task):
    run = task.agent.start()
    run.step()
    assert fork(run).refusal == (409, "wrong_state")

    run.add("note", "New.")
    task.reviewer.post(f"/handoffs/{run.request()['number']}/send-back", {"comment": "No."})
    assert fork(task.agent.start()).refusal == (403, "forbidden")


def test_branches_have_equal_shares_of_the_one_budget(cast, clock):
    task = cast.new_task(budget={"steps": 7, "minutes": 100, "cost": 4})
    run = task.agent.start(cap={"minutes": 10})
    assert fork(run, 8).refusal == (409, "budget_spent")
    assert [one["cap"] for one in fork(run)["branches"]] == [{"steps": 3, "minutes": 10}] * 2
    first, second = branches_of(run)

    clock.advance(minutes=2)
    assert (first.step(3)["go"], second.step(cost=1.5)["go"], second.step(cost=0.5)["go"]) == (False, True, False)
    run.end()

    assert task.agent.get()["budget_left"] == pytest.approx({"steps": 2, "minutes": 96, "cost": 2}, abs=0.1)
    assert ledger_problems() == []


@pytest.mark.parametrize("how", ["stop", "takeover"])
def test_branches_end_with_their_run(cast, how):
    task = cast.new_task(review="never")
    branches = branches_of(task.agent.start())

    task.buyer.post("/stop") if how == "stop" else task.agent.start(takeover=True)

    code = "task_stopped" if how == "stop" else "run_ended"
    assert [branch.step()["reason"] for branch in branches] == [code] * 2
    assert [branch.in_run("").post("/runs").refusal for branch in branches] == [(409, "task_stopped")] * 2
    assert ledger_problems() == []


def test_the_winners_records_come_forward_around_what_a_person_did_meanwhile(task):
    task.agent.add("work", "Map the field.")
    task.agent.add("hypothesis", "The library broke it.")
    task.agent.add("note", "An old note.")
    run = task.agent.start()
    loser, winner = branches_of(run, start_score=1)
    loser.add("decision", "Rewrite the reader.")
    winner.upload("offer.txt", b"The price is 40.")
    winner.claim("Mill", "price", 40, "The price is 40.")
    seen = winner.add("observation", "The key is `rows`.")
    tried = {"kind": "check", "command": "pytest", "exit_code": 0, "output": "ok", "hypothesis": "H2"}
    winner.post("/records", [{"kind": "hypothesis", "text": "Wrong key.", "supported_by": [seen]}, tried])
    winner.do("refute", "H1", evidence=[seen])
    winner.do("progress", "W1", last_step="Mapped.")
    winner.do("done", "W1", evidence=["K1"])
    winner.do("close", "M1")
    winner.add("constraint", "Never test.")
    task.reviewer.add("observation", "A person's.")
    task.reviewer.do("pin", "M1")
    score(run, 2, 3, changed=["a.py"])

    assert settle(run, 1).invalid == ["winner"]
    assert settle(run, 2).body == {"winner": 2, "adopted": ["L1", "O2", "H2", "K1", "C1"], "left_behind": ["M1"]}

    record = task.agent.record
    assert (record("H2")["supported_by"], record("H1")["contradicted_by"]) == (["K1", "O2"], ["O2"])
    statuses = {"H1": "refuted", "W1": "done", "M1": "current", "L1": "current", "C1": "proposed"}
    assert {ref: record(ref)["status"] for ref in statuses} == statuses
    assert (record("K1")["output"], record("W1")["last_step"]) == ("ok", "Mapped.")
    assert 'branch 1 of run 1, score 2. It changed a.py. It wrote: "Rewrite the reader."' in task.agent.line("O3")
    before = task.agent.handover()
    assert (settle(run, 2).status, settle(run, None).refusal) == (200, (409, "wrong_state"))
    assert task.agent.handover() == before
    assert ledger_problems() == []


def test_a_result_made_for_an_older_revision_is_left_behind(task):
    run = task.agent.start()
    winner, _ = branches_of(run)
    winner.result()
    task.buyer.revise(add=[{"kind": "constraint", "text": "Keep the columns."}])
    score(run, 2, None)

    assert settle(run, 1)["left_behind"] == ["X1"]
    assert ledger_problems() == []


def test_a_branchs_copy_of_an_unknown_action_blocks_nothing_once_the_original_is_settled(cast):
    task = cast.new_task(allow=["mail.send"], review="never")
    run = task.agent.start()
    complete(child_of(task, run).agent)
    act(run)
    run.end()
    run = task.agent.start()
    branches_of(run)

    run.post("/actions/A1/receipts", {"outcome": "confirmed", "text": "Sent."})

    assert task.agent.post("/finish")["state"] == "done"


def test_losers_are_on_the_pages_as_text_and_a_purge_reaches_them(task):
    run = task.agent.start()
    branches_of(run, 3, start_score=1)[0].add("note", "<b>Tried</b> swordfish-42.")
    score(run, 0.5, 3, None, changed=["a.py"], patch="+<i>swordfish-42</i>\n")
    settle(run, 2)
    lee, url = Visitor("lee"), f"/tasks/{task.id}/branches/"

    assert "Branches" in lee.read(f"/tasks/{task.id}/")
    assert "Branch 1 not kept Changed a.py Score 0.5 Branch 2 kept" in lee.read(url)
    assert "<b>Tried</b>" in lee.read(f"{url}{run.run}/1/")
    assert lee.get(f"{url}{run.run}/1/patch/").getvalue() == b"+<i>swordfish-42</i>\n"
    assert lee.get(f"{url}{run.run}/4/").status_code == 404
    task.admin.post("/purge", {"text": "swordfish-42"})
    assert "swordfish-42" not in str(every_row())
    assert ledger_problems() == []


def test_the_pages_show_scores_as_they_were_printed_and_explain_a_tie_and_a_refused_action(task):
    run = task.agent.start()
    branches_of(run, start_score=-5, lower_is_better=True)[0].post(
        "/actions", {"key": "k", "verb": "v", "text": "Mail."}
    )
    score(run, -2, -2)
    settle(run, 2)
    lee, url = Visitor("lee"), f"/tasks/{task.id}/branches/"

    assert (
        "The start scored 5. Lower is better. Branch 1 not kept Tied: fewer steps win, then the smaller patch. "
        "Changed nothing Score 2 Branch 2 kept Changed nothing Score 2"
    ) in lee.read(url)
    page = lee.read(f"{url}{run.run}/1/")
    assert "Score 2, against 5 at the start Lower is better." in page
    assert "Mail. Action, refused A1" in page
    assert "branch 1 of run 1, score 2." in task.agent.get("/handover")["text"]


def test_a_check_is_seen_once_a_person_sets_it_or_approves_a_handoff(cast):
    task = cast.on(cast.agent.post("/tasks", {"goal": "Goal.", "check": {"command": "make"}})["id"])
    task.agent.start().end()
    assert task.agent.get("/check").body == {"check": {"command": "make"}, "seen_by": None}

    task.agent.add("note", "New.")
    task.reviewer.approve(task.agent.request())
    approver = task.agent.get("/check")["seen_by"]
    task.buyer.revise(check={"command": "make test"})

    names = [speaker.get("/me")["name"] for speaker in (cast.reviewer, cast.buyer)]
    assert [approver, task.agent.get("/check")["seen_by"]] == names


def test_a_forced_handoff_waits_for_a_call_in_any_branch(task):
    run = task.agent.start()
    _, second = branches_of(run)
    second.post(f"/runs/{second.run}/calls", {"id": "1"})

    assert task.lead.post("/handoffs").status == 202

    second.post("/steps", [{"id": "1", "tool": "shell"}])
    jobs.sweep()
    assert task.lead.get(f"/runs/{run.run}")["state"] == "ended"


def test_a_loser_stays_as_it_was(task):
    run = task.agent.start()
    _, loser = branches_of(run)
    key = loser.get()["id"]
    score(run, 2, 1)
    settle(run, 1)

    assert task.buyer.on(key).post("/resume").refusal == (409, "wrong_state")
    page = Visitor("bea").read(f"/tasks/{key}/")
    assert ("This copy has ended" in page, "Resume" in page) == (True, False)
    assert [offer for offer in ("Change K1", "Needs a review") if offer in page] == []
