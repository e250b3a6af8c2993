"""What reaches the model, and when."""

import html
import json

import pytest

from tests.cli.shell import GOAL, approve, runs_of
from tests.hooks.terminal import records, steps_of
from tests.programs.replies import Reply
from tests.support.server import HANDOFFS


def test_a_pending_review_stops_every_request_and_the_approved_text_arrives_whole(shell, agent):
    task = shell.begin(handover_tokens=9_000)
    for number in range(44):
        task.add("constraint", f'Rule {number}: keep rows < 10 & "quotes" in 請求書 as they are. {"Really. " * 13}')
    task.request_handoff()

    assert agent.run("Mend the totals first.", HANDOFFS_TASK=task.id) == []
    assert runs_of(task) == []

    text = approve(task, 1)["text"].strip()
    first, *_ = agent.run("go", resume=agent.name != "gemini", HANDOFFS_TASK=task.id)
    # Gemini writes angle brackets as entities.
    seen = html.unescape(first.text) if agent.name == "gemini" else first.text
    assert (len(text.encode()) > 8_500, seen.count(text)) == (True, 1)
    assert [run["handoff"] for run in task.items("/runs")] == [1]


def test_an_unbound_conversation_is_left_alone(shell, agent):
    task = shell.begin(forbid=["git.push"])
    requests = agent.run("What is here?", agent.shell("git push -q origin main"))
    assert (len(requests), GOAL in requests[-1].text, runs_of(task)) == (2, False, [])
    assert shell.git("ls-remote", "origin")


def test_a_slash_command_binds_and_the_work_is_recorded(shell, agent):
    shell.write("check.sh", "echo 'passed: 7'; exit 3")
    task = shell.begin(check={"command": "sh check.sh", "score_pattern": r"passed: (\d+)"})

    def revise_and_go_on(_):
        task.add("constraint", "Leave the header alone.")
        return agent.shell("echo second")

    requests = agent.run(
        f"{agent.slash_command} {task.id}",
        agent.shell("sh check.sh"),
        revise_and_go_on,
        Reply("Finished."),
        agent.mcp("handoffs", "add", {"records": [{"kind": "decision", "text": "Read the rows key."}]}),
        Reply("Finished again."),
    )

    assert GOAL in requests[0].text
    assert ["Leave the header alone." in request.text for request in requests[1:3]] == [False, True]
    # A second question would have caused a sixth request.
    assert ["before this turn ends" in request.text for request in requests] == [False, False, False, True, True]
    assert records(task, "check", "exit_code", "score") == [(3, 7)]
    assert (records(task, "decision", "text"), steps_of(task)) == ([("Read the rows key.",)], [3])
    assert records(task, "prompt", "text") == []


@pytest.mark.parametrize("agent", ["claude", "codex"], indirect=True)
def test_the_current_handover_is_there_once_after_compaction(shell, agent):
    task = shell.begin()
    task.add("constraint", "The columns stay as they are.")
    full = {"claude": 990_000, "codex": 60_000}[agent.name]

    requests = agent.run(
        "Mend the export.",
        agent.shell(f"{HANDOFFS} add decision Read-the-rows-key"),
        agent.shell("echo forgotten-output", tokens=full),
        Reply("<summary>Some work was done.</summary>"),
        agent.shell("echo after"),
        HANDOFFS_TASK=task.id,
    )

    current = task.handover()["text"].strip()
    assert "Read-the-rows-key" in current
    assert all("Some work was done." in request.text for request in requests[3:])
    assert [(request.text.count(current), request.text.count(GOAL)) for request in requests[3:5]] == [(1, 1)] * 2
    assert len(runs_of(task)) == 1


@pytest.mark.parametrize("agent", ["gemini"], indirect=True)
def test_gemini_gets_the_handover_again_at_the_call_after_it_compressed(shell, agent):
    task = shell.begin()
    agent.run("Read the export.", Reply(f"I have read it: {list(range(3_000))}"), HANDOFFS_TASK=task.id)
    task.add("constraint", "The columns stay as they are.")
    shell.write("../.gemini/settings.json", json.dumps(agent.settings | {"model": {"compressionThreshold": 0.001}}))
    summary = Reply("<state_snapshot>Some work was done.</state_snapshot>")

    *_, last = agent.run("Mend it.", summary, summary, agent.shell("echo one"), resume=True, HANDOFFS_TASK=task.id)

    assert ("Some work was done." in last.text, "I have read it" in last.text) == (True, False)
    assert html.unescape(last.text).count(task.handover()["text"].strip()) == 1


@pytest.mark.parametrize("agent", ["claude"], indirect=True)
def test_a_subagent_is_in_the_handover_until_it_returns(shell, agent):
    task, meanwhile = shell.begin(), []

    def as_the_subagent(_):
        meanwhile.append(task.handover()["text"])
        return Reply("There are 12 rows.")

    order = {"description": "Count", "prompt": "Count the rows.", "run_in_background": False}
    agent.run("Mend the export.", Reply(tool="Agent", arguments=order), as_the_subagent, HANDOFFS_TASK=task.id)

    assert ["Count the rows." in text for text in (*meanwhile, task.handover()["text"])] == [True, False]
    assert records(task, "prompt", "text") == [("Mend the export.",)]


@pytest.mark.parametrize("agent", ["claude", "codex"], indirect=True)
def test_under_handoffs_start_the_program_is_briefed_once(shell, agent):
    task = shell.begin()
    first, *_ = agent.run("Mend the export.", agent.shell("echo one"), launcher=[HANDOFFS, "start", "--"])
    assert (first.text.count(GOAL), steps_of(task)) == (1, [1])
    assert records(task, "prompt", "text") == [("Mend the export.",)]
