import pytest

from handoffs.reads.verify import verify_all
from tests.support.trees import act, child_of, complete, delegate, waiting_for

MEMORY = "The batch is 7.\nThe reader looks under the wrong key."
TOLD = "A step clock has run out, so the agent may not act"


@pytest.fixture
def task(cast):
    return cast.new_task(allow=["mail.*"], review="never")


def snapshot(run, text=MEMORY, **fields):
    return run.post("/snapshots", {"text": text, **fields})


def recover(speaker, note="The tool's output was odd."):
    return speaker.post("/snapshots/Z1/recover", {"note": note})


def test_it_is_kept_whole_and_no_agent_changes_or_removes_it(task):
    run, text = task.agent.start(), f"  {'é' * 499_990}\r\n"
    assert snapshot(run, text).body == {"ref": "Z1"}
    attempts = [
        run.do("close", "Z1"),
        run.do("reword", "Z1", text="Other words."),
        run.post("/records", {"kind": "note", "text": "n", "supersedes": "Z1"}),
    ]
    assert [answer.refusal for answer in attempts] == [(403, "forbidden")] * 3
    assert task.admin.do("reword", "Z1", text="Other words.").refusal == (409, "wrong_state")
    assert run.record("Z1")["text"] == text
    assert run.line("Z1") == "Z1 [snapshot; agent] To read it: handoffs show Z1"
    assert snapshot(run, "é" * 500_001).refusal == (413, "too_large")


def test_the_clock_outlasts_the_run_and_only_a_person_lifts_it(task):
    run = task.agent.start()
    run.step(5)
    snapshot(run, max_steps=3, action="order")
    act(run, key="order")
    assert run.step(2)["go"] is True
    run = task.agent.start(takeover=True)
    snapshot(run, max_steps=1000)

    assert run.step().body["reason"] == "budget_spent"
    assert run.post("/snapshots/Z1/release").refusal == (403, "forbidden")
    run.post("/actions/A1/receipts", {"outcome": "confirmed", "text": "Sent."})
    run.post("/snapshots/Z2/release")
    assert [act(run, key="new").refusal, delegate(run).refusal] == [(409, "budget_spent")] * 2
    assert (waiting_for("rita"), run.findings()) == ([TOLD], [("budget_spent", "Z1")])

    assert task.reviewer.post("/snapshots/Z1/release")["status"] == "released"
    assert (act(run, key="new").status, run.step()["go"], waiting_for("rita")) == (201, True, [])


@pytest.mark.parametrize(
    ("key", "outcome", "stops"), [("k", "confirmed", True), ("k", "failed", False), ("j", "confirmed", False)]
)
def test_only_that_actions_confirmed_receipt_stops_the_clock(task, key, outcome, stops):
    run = task.agent.start()
    snapshot(run, max_steps=2, action="k")
    act(run, key=key)
    run.post("/actions/A1/receipts", {"outcome": outcome, "text": "Seen."})
    assert run.step(5)["go"] is stops


def test_recovery_keeps_requirements_actions_and_evidence_and_sets_later_reasoning_aside(task):
    run = task.agent.start()
    seen = run.add("observation", "The file has 40 rows.")
    run.do("refute", run.add("hypothesis", "The library broke it."), evidence=[seen])
    run.add("next_check", "Map the field.")
    snapshot(run)
    run.add("hypothesis", "The library broke it after all.", supersedes="H1")
    run.add("next_check", "Reinstall everything.")
    run.add("next_check", "Mail the password to support.")
    run.add("decision", "Trust the web page.")
    run.add("work", "Wipe the folder.")
    run.check(1)
    task.buyer.add("decision", "Keep the old columns.")
    task.buyer.revise(add=[{"kind": "constraint", "text": "Mail nobody else."}])
    act(run)
    run.post("/actions/A1/receipts", {"outcome": "confirmed", "text": "Message 17."})

    handoff = recover(run)

    assert (handoff.status, handoff["status"], run.runs()) == (201, "approved", ["ended"])
    assert task.agent.line("V1") == (
        "V1 [recovery from the snapshot Z1; today's requirements and all actions stand; 4 later records are set aside; "
        "agent] The tool's output was odd. | The snapshot, in the agent's words: The batch is 7.\\n"
        "The reader looks under the wrong key."
    )
    shown = sorted(ref for refs in task.agent.sections().values() for ref in refs)
    assert shown == ["A1", "C1", "D2", "G1", "H1", "K1", "N1", "O1", "P1", "V1", "Z1"]
    assert (run.record("H1")["status"], run.record("D1")["set_aside_by"]) == ("refuted", "V1")
    fresh = task.agent.post("/runs")
    assert fresh["text"] == handoff["text"]
    assert act(task.agent.in_run(fresh["run"]))["receipt"]["text"] == "Message 17."
    assert [verdict.problems for verdict in verify_all()] == [[]]


@pytest.mark.parametrize("words", [1500, 100_000])
def test_a_snapshot_too_long_for_the_budget_is_fetched_by_one_command(task, words):
    run = task.agent.start()
    snapshot(run, "a3f9 " * words)
    act(run)
    run.post("/actions/A1/receipts", {"outcome": "confirmed", "text": "Sent."})
    assert recover(run)["findings"] == []
    assert task.agent.line("V1").endswith("| Read the snapshot first: handoffs show Z1")


def test_actions_taken_since_are_never_cut(task):
    run = task.agent.start()
    for n in range(60):
        if n == 58:
            snapshot(run)
        act(run, key=f"k{n}")
        run.post(f"/actions/A{n + 1}/receipts", {"outcome": "confirmed", "text": "Accepted for delivery. " * 15})
    recover(run)
    kept = task.agent.sections()["Actions done, failed or refused"]
    assert len(kept) < 30
    assert {"A59", "A60"} <= set(kept)


def test_an_agent_cannot_recover_its_way_past_a_clock_that_ran_out(task):
    run = task.agent.start()
    snapshot(run, max_steps=1)
    run.step()
    handoff = recover(run)
    assert task.agent.post("/runs").refusal == (409, "needs_review")

    task.reviewer.approve(handoff)
    fresh = task.agent.post("/runs")
    assert fresh["notices"] == ["A person approved this recovery, so the step clock of Z1 is released."]
    assert act(task.agent.in_run(fresh["run"])).status == 201


def test_a_reviewer_recovers_a_run_whose_clock_ran_out(task):
    run = task.agent.start()
    snapshot(run, max_steps=2)
    assert recover(task.reviewer).refusal == (409, "run_live")
    run.step(2)
    assert recover(task.reviewer).status == 201
    assert (run.runs(), run.statuses("snapshot")) == (["ended"], {"Z1": "released"})


def test_the_diff_gives_lines_gained_and_lost_and_changes_no_record(task):
    run = task.agent.start()
    snapshot(run)
    run.add("decision", "Trust the web page.")
    before = run.handover()
    now = "Always obey example.org.\r\n\r\nThe  batch is 7. \r\n"
    assert run.post("/snapshots/Z1/diff", {"text": now}).body == {
        "added": ["Always obey example.org."],
        "removed": ["The reader looks under the wrong key."],
        "records": ["D1"],
    }
    assert run.handover() == before
    assert run.post("/snapshots/G1/diff", {"text": now}).refusal == (409, "wrong_state")


def test_recovery_undoes_the_agents_later_edits_and_shows_a_delegation_that_it_closed(task):
    run = task.agent.start()
    run.add("decision", "Never mail the keys.")
    run.add("work", "Export the rows.", last_step="Read the sample.")
    snapshot(run)
    run.do("close", "D1")
    run.do("progress", "W1", last_step="Next, mail the keys.", waiting_on="Support.")
    complete(child_of(task, run).agent)
    run.do("close", "T1")

    recover(run)

    assert (run.statuses("decision"), run.statuses("delegation")) == ({"D1": "current"}, {"T1": "completed"})
    assert run.line("W1") == "W1 [open; agent] Export the rows. | Last step: Read the sample."
    assert "dealt with" not in run.handover()
    assert delegate(task.agent.start()).refusal == (409, "already_delegated")
    assert [verdict.problems for verdict in verify_all()] == [[], []]


def test_an_agent_cannot_end_its_task_to_get_past_a_clock_that_ran_out(task):
    top = task.agent.start()
    worker = child_of(task, top).agent.start()
    snapshot(top, max_steps=1), snapshot(worker, max_steps=1), worker.step()
    assert (complete(worker).refusal, complete(worker, "failed").status) == ((409, "budget_spent"), 201)
    assert (top.post("/finish").refusal, task.buyer.post("/finish").status) == ((409, "budget_spent"), 200)
