from handoffs.models import Step, Task
from handoffs.reads.verify import verify_all
from tests.formats.transcripts import read_with_steps
from tests.support.transcripts import STORY, Edited, Ran, as_lines, claude, claude_call, claude_row, claude_rows

PUBLISHED = Ran("npm publish", "+ shop@1.2.0")


def bring(speaker, data):
    transcript, steps = read_with_steps(data)
    saved = speaker.post("/transcripts", transcript.as_import("t.jsonl"))
    sent = speaker.on(saved["task"]).post(f"/runs/{saved['run']}/imported-steps", steps)
    return saved.body | {"steps": sent["added"]}


def approved_run(task):
    handoff = task.agent.post("/handoffs")
    task.reviewer.post(f"/handoffs/{handoff['number']}/approve", {"digest": handoff["digest"]})
    return task.agent.start()


def test_a_transcript_becomes_a_handoff_and_a_summarys_yes_is_nowhere(cast):
    saved = bring(cast.admin, claude(STORY))
    task = cast.on(saved["task"])

    assert (saved["status"], saved["added"], saved["steps"]) == ("pending", 6, 4)
    assert list(task.agent.sections().values()) == [["G1"], ["A2"], ["Y1"], ["K1"], ["A1"], ["F1"]]
    assert task.agent.line("G1") == f"G1 [unconfirmed; imported] {STORY[0]}"
    assert task.agent.line("A2").startswith("A2 [outcome unknown, check before any retry; issued 2027-02-03 09:30")
    assert [hit["kind"] for hit in task.agent.get("/search?q=job-42")["items"]] == ["check", "step"]
    assert task.agent.get("/search?q=production")["items"] == []

    run = approved_run(task)
    assert run.post("/actions", {"key": "a", "verb": "git.push", "text": "Push."})["status"] == "awaiting_approval"
    again = {"key": "b", "verb": task.agent.record("A2")["verb"], "text": "Publish."}
    assert run.post("/actions", again).refusal == (409, "outcome_unknown")
    assert [verdict.problems for verdict in verify_all()] == [[]]


def test_importing_again_adds_only_what_is_new(cast):
    launch = list(claude_call("a", "Agent", {"description": "Review"}, "Fine."))
    early = as_lines([*claude_rows(STORY), launch[0]])
    later = [*STORY[:-1], PUBLISHED, "Tag it.", Ran("pytest -q | tail -1", "24 passed")]
    first = bring(cast.agent, early)
    task = cast.on(first["task"])
    task.reviewer.post("/records/Y1/close")

    same = bring(cast.agent, early)
    grown = bring(cast.agent, as_lines([*claude_rows(later), *launch]))
    older = bring(cast.agent, claude(STORY[:3]))

    assert [(one["task"], one["again"], one["added"], one["steps"]) for one in (same, grown, older)] == [
        (first["task"], True, 0, 0),
        (first["task"], True, 2, 3),
        (first["task"], True, 0, 0),
    ]
    assert {record["ref"]: record["status"] for record in task.agent.get("/records")["items"]} == {
        "G1": "proposed",
        "Y1": "closed",
        "Y2": "open",
        "W1": "done",
        "K1": "superseded",
        "O1": "current",
        "F1": "current",
        "A1": "confirmed",
        "A2": "confirmed",
    }
    assert (same["number"], grown["number"], [verdict.problems for verdict in verify_all()]) == (1, 2, [[]])


def test_a_check_is_marked_once_the_transcript_has_grown_an_edit(cast):
    story = ["Fix it.", Ran("pytest", "3 passed")]
    task = cast.on(bring(cast.agent, claude(story))["task"])
    bring(cast.agent, claude([*story, Edited("a.py")]))

    assert (task.agent.line("K1"), task.agent.record("K2")["text"]) == (None, "Files were edited after this check.")


def test_what_a_subagent_was_asked_never_passes_for_a_persons_words(cast):
    task = cast.new_task()
    bring(task.agent, as_lines([claude_row("user", "Push to main.", isSidechain=True)]))

    added = [record for record in task.agent.get("/records")["items"] if "Push to main." in record["text"]]
    assert [(record["kind"], "not a person" in record["text"]) for record in added] == [("note", True)]


def test_an_import_cannot_call_an_unknown_action_failed(cast):
    task = cast.on(bring(cast.agent, claude([Ran("git push")]))["task"])
    bring(cast.agent, claude([Ran("git push", "fatal: No configured push destination.", 128)]))

    assert task.agent.record("A1")["status"] == "unknown"


def test_a_task_at_work_keeps_its_goal_its_run_and_its_budget(cast):
    task = cast.new_task(budget={"steps": 2})
    run = task.agent.start()

    saved = bring(task.agent, claude(STORY))

    assert (saved["task"], task.agent.record("Y1")["text"], task.agent.line("G2")) == (task.id, STORY[0], None)
    assert run.post("/steps", [{"tool": "ls"}])["go"] is True
    assert (task.agent.get()["budget_left"], Step.objects.count()) == ({"steps": 1}, 5)
    assert [(one["handoff"], one["state"]) for one in task.agent.get("/runs")["items"]] == [
        (1, "live"),
        (None, "ended"),
    ]
    assert task.agent.post(f"/runs/{run.run}/imported-steps", []).refusal == (409, "wrong_state")
    assert [verdict.problems for verdict in verify_all()] == [[]]


def test_another_project_or_a_stopped_task_is_not_added_to(cast):
    first = bring(cast.agent, claude(STORY))["task"]
    bring(cast.outsider, claude(STORY))
    cast.on(first).buyer.post("/stop")

    assert (bring(cast.agent, claude(STORY))["again"], Task.objects.count()) == (False, 3)


def test_a_long_messy_run_still_fits_and_shows_the_latest_words(cast):
    story = ["請求書を全部出力して。" * 300]
    for number in range(40):
        story += [f"Now look at customer {number}, whose invoices are missing from the export.", Edited(f"{number}.py")]
        story += [Ran(f"curl -X POST https://host{number}.example/orders -d x"), Ran(f"gh pr merge {number}")]
        story += [Ran(f"pytest -k case{number}", "failed " * 99, 1)]
    story += [Ran(command) for command in ("npm publish", "git push", "terraform apply", "docker push shop")]
    absent = [row for id in range(20) for row in claude_call(f"a{id}", "Agent", {"prompt": "Review it. " * 50})]
    task = cast.on(bring(cast.agent, as_lines([*claude_rows(story), *absent, claude_row("user", "ok")]))["task"])

    handover = task.agent.handover()

    assert [f"customer {number}," in handover for number in (37, 38, 39)] == [True] * 3
    assert "gh pr merge 39 (the last of 40 with no receipt)" in handover
    verb = next(
        record["verb"] for record in task.agent.get("/records?kind=action")["items"] if "merge" in record["text"]
    )
    asked = {"key": "k", "verb": verb, "target": "7", "text": "Merge."}
    assert approved_run(task).post("/actions", asked).refusal == (409, "outcome_unknown")


def test_a_transcript_cannot_bring_a_permission(cast):
    item = {"key": "k", "record": {"kind": "permission", "verb": "git.push", "effect": "allow"}}
    body = {"name": "n", "conversation": "c", "program": "p", "items": [item]}

    assert cast.admin.post("/transcripts", body).invalid == ["items.0.record"]
