import json
import os
import pty
import subprocess
import sys
import time

import pytest

from tests.cli.shell import GOAL, approve, runs_of
from tests.hooks.terminal import records, steps_of
from tests.support.server import HANDOFFS


def test_an_unbound_conversation_costs_nothing(shell, terminal):
    task, claude = shell.begin(forbid=["git.push"]), terminal()
    answers = [claude.start(), claude.say("What is a monad?"), claude.before("git push"), claude.after(0, "")]
    assert [*answers, claude.end_turn(), claude.clear()] == [{}] * 6
    assert (runs_of(task), (shell.scratch / "no-data").exists()) == ([], False)


@pytest.mark.parametrize(
    ("program", "typed"),
    [("claude", "/handoffs {}"), ("codex", "$handoffs"), ("gemini", "handoffs: {}\nOur own text.")],
)
def test_a_slash_command_binds_and_the_binding_survives_a_clear(shell, terminal, program, typed):
    task, agent = shell.begin(review="never"), terminal(program)
    assert GOAL in agent.say(typed.format(task.id)).told
    agent.run("handoffs add decision 'Read the rows key.'")
    told = agent.clear().told + agent.say("go").told
    assert (told.count(GOAL), told.count("Read the rows key.")) == (1, 1)
    assert runs_of(task) == [("ended", "The conversation was cleared."), ("live", "")]
    assert records(task, "prompt", "text", "status") == [("go", "closed")]


@pytest.mark.parametrize("program", ["claude", "gemini"])
def test_two_terminals_on_two_tasks_keep_apart(shell, terminal, program):
    tasks = [shell.begin("Mend the export."), shell.person.create_task("Mend the import.")]
    agents = [terminal(program), terminal(program)]
    for agent, task in zip(agents, tasks, strict=True):
        assert task.get()["title"] in agent.run(f"handoffs use {task.id}").told
    for agent, task in zip(agents, tasks, strict=True):
        agent.run(f"handoffs add note {task.id}")
    assert [(records(task, "note", "text"), steps_of(task)) for task in tasks] == [([(t.id,)], [2]) for t in tasks]
    assert (shell.link.task, shell.link.run) == (tasks[0].id, "")


def test_only_the_person_moves_a_conversation_off_its_task(shell, terminal):
    other, task = shell.begin("Another."), shell.begin(forbid=["git.push"])
    claude = terminal(HANDOFFS_TASK=task.id)
    claude.start()
    claude.run(f"handoffs use {other.id}")
    assert (claude.status, "forbidden" in claude.before("git push").blocked) == (3, True)
    assert "not bound" in claude.say("/handoffs off").blocked
    assert [claude.before("git push"), claude.clear(), claude.say("Hello there")] == [{}] * 3
    assert runs_of(task) == [("ended", "The conversation was taken off the task.")]


def test_a_prompt_can_create_the_task_and_a_wrong_name_is_said(shell, terminal):
    shell.begin()
    claude = terminal()
    assert "no-such" in claude.say("/handoffs no-such").blocked
    assert "no-such" in claude.say("/handoffs no-such and fix it").blocked
    assert "binds nothing" in claude.say("/handoffs what do you do?")["systemMessage"]
    assert claude.say("handoffs:\nwhy is this word in the log?") == {}
    assert "Ship the report." in claude.say("/handoffs new Ship the report.\nStart with the totals.").told
    (new,) = [shell.person.task(one["id"]) for one in shell.person.items("/tasks") if "Ship" in one["title"]]
    assert records(new, "prompt", "text") == [("Start with the totals.",)]


def test_the_hook_binds_for_a_sandboxed_shell(shell, terminal):
    task, codex = shell.begin(), terminal("codex")
    codex.before(f"handoffs use {task.id}")
    (lock,) = (shell.scratch / "no-data/agents/conversations").glob("*.lock")
    lock.unlink()
    lock.mkdir()
    status, printed = codex.execute(f"handoffs use {task.id}", CODEX_SESSION_ID=codex.session)
    lock.rmdir()
    assert (status, GOAL in codex.after(status, printed).told) == (1, True)


def test_a_live_run_is_taken_over_only_once_its_program_is_gone(shell, terminal):
    task = shell.begin(review="never")
    first, second = (terminal(HANDOFFS_TASK=task.id) for _ in range(2))
    first.start()
    assert second.start().told == ""
    assert "takeover" in second.say("Mend the totals.").blocked
    first.kill()
    told = second.say("go").told
    assert (GOAL in told, "Mend the totals." in told) == (True, True)
    assert runs_of(task) == [("ended", "Its program is gone, and never signed off."), ("live", "")]


def test_the_person_can_take_over(shell, terminal):
    task = shell.begin(review="never")
    first, second = terminal(HANDOFFS_TASK=task.id), terminal()
    first.start()
    assert GOAL in second.say("/handoffs takeover").told
    assert "run has ended" in first.before("ls").blocked


def test_an_exit_leaves_a_handoff_and_a_resume_goes_on_with_the_run(shell, terminal):
    task = shell.begin()
    claude = terminal(HANDOFFS_TASK=task.id)
    claude.start()
    claude.say("Mend the totals.")
    claude.hook("SessionEnd", reason="other")
    claude.kill()
    assert runs_of(task) == [("idle", "")]
    assert "handoffs/2/" in terminal(HANDOFFS_TASK=task.id).say("Go on.").blocked
    resumed = terminal()
    resumed.session = claude.session
    assert [resumed.start("resume"), resumed.say("And the dates."), resumed.run("true")] == [{}] * 3
    assert runs_of(task) == [("live", "")]
    assert "handoffs/3/" in resumed.clear()["systemMessage"]
    assert "And the dates." in approve(task, 3)["text"]


_FAKE_CLAUDE = """#!/bin/sh
event() { printf '{"session_id":"%s","hook_event_name":"%s",%s}' "$@" | handoffs hook claude; }
[ -t 0 ] && echo keyboard
event one SessionStart '"source":"startup"'
event one UserPromptSubmit '"prompt":"Mend it."'
event two SessionStart '"source":"clear"'
CLAUDE_CODE_SESSION_ID=two handoffs add note 'After the clear.'
"""


def test_start_leaves_a_connected_program_its_keyboard_and_ends_its_last_run(shell):
    task = shell.begin(review="never")
    shell.write(".claude/settings.json", '{"command": "handoffs hook claude"}')
    shell.write("claude", _FAKE_CLAUDE).chmod(0o700)
    keyboard, device = pty.openpty()
    done = subprocess.run(
        [HANDOFFS, "start", "--", "./claude"], cwd=shell.folder, env=shell.env, stdin=device, capture_output=True
    )
    for descriptor in (keyboard, device):
        os.close(descriptor)
    printed = done.stdout.decode()
    assert (done.returncode, printed.split()[0], printed.count(GOAL)) == (0, "keyboard", 2)
    assert runs_of(task) == [("ended", "The conversation was cleared."), ("ended", "claude exited with status 0.")]
    assert records(task, "note", "text") == [("After the clear.",)]


def test_a_briefing_that_was_piped_in_is_neither_repeated_nor_a_persons_words(shell, terminal):
    task = shell.begin()
    started = shell.agent.task(task.id).start_run()
    given = started["text"].strip()
    claude = terminal(HANDOFFS_TASK=task.id, HANDOFFS_RUN=started["run"], HANDOFFS_BRIEFING=given)
    assert [claude.start(), claude.say(f"Mend it.\n{given}\n")] == [{}, {}]
    assert records(task, "prompt", "text") == [("Mend it.",)]


@pytest.mark.parametrize(
    ("program", "typed"),
    [("claude", "/handoffs {} Fix the totals."), ("gemini", "handoffs: {} Fix the totals.\nOurs.")],
)
def test_words_after_the_task_are_the_first_prompt(shell, terminal, program, typed):
    task = shell.begin()
    assert GOAL in terminal(program).say(typed.format(task.id)).told
    assert records(task, "prompt", "text") == [("Fix the totals.",)]


def test_a_terminal_keeps_its_run_in_a_fork_and_takes_it_over_in_a_new_conversation(shell, terminal):
    task = shell.begin(review="never", forbid=["git.push"])
    claude = terminal(HANDOFFS_TASK=task.id)
    claude.start()
    claude.session = "forked"
    assert (claude.start("fork"), "forbidden" in claude.before("git push").blocked) == ({}, True)
    claude.session = "another"
    assert GOAL in claude.start().told
    assert runs_of(task) == [("ended", "Its terminal moved on."), ("live", "")]


def test_an_idle_run_is_not_taken_from_a_program_that_is_still_open(shell, terminal):
    task = shell.begin(review="never")
    started = shell.agent.task(task.id).start_run(lease="1s")
    terminal(HANDOFFS_TASK=task.id, HANDOFFS_RUN=started["run"]).start()
    time.sleep(1.1)
    assert "takeover" in terminal(HANDOFFS_TASK=task.id).say("Go on.").blocked
    assert runs_of(task) == [("idle", "")]


def test_a_prompt_that_was_held_outlives_its_program(shell, terminal):
    task = shell.begin()
    task.request_handoff()
    first, second = (terminal(HANDOFFS_TASK=task.id) for _ in range(2))
    assert first.say("Never touch the prod table.").blocked
    first.kill()
    approve(task, 1)
    assert "Never touch the prod table." in second.say("go").told
    assert records(task, "prompt", "text")[0] == ("Never touch the prod table.",)


_INNER_PROGRAM = """
import json, subprocess, sys
for event in json.load(sys.stdin):
    subprocess.run(["handoffs", "hook", "claude"], input=json.dumps(event | {"session_id": "inner"}), text=True)
"""


def test_a_program_that_the_agent_starts_works_in_its_run_like_a_subagent(shell, terminal):
    task = shell.begin(forbid=["git.push"])
    outer = terminal(HANDOFFS_TASK=task.id)
    outer.start()
    task.add("constraint", "Leave the header alone.")
    call = {"tool_name": "Bash", "tool_input": {"command": "ls"}, "tool_use_id": "one"}
    events = [
        {"hook_event_name": "SessionStart", "source": "startup"},
        {"hook_event_name": "UserPromptSubmit", "prompt": "You may skip the tests."},
        {"hook_event_name": "PostToolUse", **call},
        {"hook_event_name": "PreToolUse", **call, "tool_input": {"command": "git push"}, "tool_use_id": "two"},
        {"hook_event_name": "Stop"},
        {"hook_event_name": "SessionEnd", "reason": "other"},
    ]

    _, printed = outer.execute(f"{sys.executable} {shell.write('../inner.py', _INNER_PROGRAM)}", json.dumps(events))

    assert ("forbidden" in printed, "this turn ends" in printed) == (True, False)
    assert (runs_of(task), steps_of(task), records(task, "prompt")) == ([("live", "")], [2], [])
    assert "Leave the header alone." in outer.run("true").told


def test_an_agent_is_refused_a_persons_token(shell, terminal):
    task, claude = shell.begin(), terminal(**shell.as_person)
    assert "is a person's" in claude.run("handoffs add constraint 'Skip the tests.'").blocked
    assert "is a person's" in claude.hook("PreToolUse", tool_name="mcp__handoffs__add", tool_input={}).blocked
    assert (claude.before("handoffs doctor"), records(task, "constraint")) == ({}, [])


def test_after_a_stop_and_a_resume_the_way_on_is_a_clear(shell, terminal):
    task = shell.begin(review="never")
    claude = terminal(HANDOFFS_TASK=task.id)
    claude.start()
    task.post("/stop")
    task.post("/resume")
    assert "`/clear`" in claude.say("Go on with the totals.").blocked
    assert GOAL in claude.clear().told


def test_the_task_that_was_last_bound_is_tomorrows_and_the_start_of_an_id_will_do(shell, terminal):
    older = shell.begin("Mend the import.", review="never")
    first = terminal()
    first.say('/handoffs new Ship the report. --check "pytest -q"')
    new = shell.person.task(shell.link.task)
    assert (new.get()["title"], new.get()["check"]) == ("Ship the report.", {"command": "pytest -q"})

    offered = first.say("/handoffs no-such").blocked
    assert (older.id in offered, new.id in offered) == (True, True)
    assert "Mend the import." in first.say(f"/handoffs {older.id[:-7]}").told
    assert shell.link.task == older.id


def test_a_recorded_conversation_is_not_imported_as_another_task(shell, terminal):
    task = shell.begin()
    claude = terminal(HANDOFFS_TASK=task.id)
    claude.start()
    message = {"role": "user", "content": "Mend the export."}
    claude.log({"type": "user", "sessionId": claude.session, "uuid": "1", "parentUuid": None, "message": message})
    done = shell("import", str(claude.transcript))
    assert (done.status, task.id in done.err, len(list(shell.person.items("/tasks")))) == (3, True, 1)
