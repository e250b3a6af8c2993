import json

import pytest

from handoffs.formats.imports import read_import
from tests.formats.transcripts import found, read, read_with_steps
from tests.support.transcripts import (
    STORY,
    WRITERS,
    Edited,
    Ran,
    as_document,
    as_lines,
    claude,
    claude_call,
    claude_row,
    codex_call,
    codex_row,
    codex_rows,
    codex_user,
)


@pytest.mark.parametrize("form", WRITERS)
def test_every_format_tells_the_same_story(form):
    transcript, steps = read_with_steps(WRITERS[form](STORY))

    counts = (transcript.tool_calls, transcript.compactions, transcript.skipped_lines)
    assert (transcript.format, counts) == (form.split()[0], (4, 1, 0))
    assert [(record["kind"], record["text"]) for record in transcript.records] == [
        ("goal", STORY[0]),
        ("prompt", "Keep the columns."),
        ("check", "pytest -q"),
        ("file", "export.py"),
        ("action", "git push origin fix"),
        ("action", "npm publish"),
    ]
    assert [outcome for _, outcome in found(transcript, "check", "action")] == [1, "confirmed", "unknown"]
    assert [(step["input"], step["exit_code"]) for step in steps[1:]] == [
        ("pytest -q", 1),
        ("git push origin fix", 0),
        ("npm publish", None),
    ]
    assert "production" not in json.dumps([transcript.as_import("t"), steps])


@pytest.mark.parametrize("form", WRITERS)
def test_a_grown_file_is_the_same_conversation_with_the_same_keys(form):
    (early, early_steps), (late, late_steps) = (read_with_steps(WRITERS[form](part)) for part in (STORY[:3], STORY))

    assert early.conversation == late.conversation
    assert {item.key for item in early.items} < {item.key for item in late.items}
    assert early_steps == late_steps[:2]


def test_lists_that_only_begin_alike_are_different_conversations():
    write = WRITERS["messages openai"]
    assert (
        read(write(["Fix it.", Ran("ls", "a")])).conversation != read(write(["Fix it.", Ran("pwd", "/")])).conversation
    )


def test_swe_agent_gives_the_issue_and_not_its_demonstration():
    state = json.dumps({"open_file": "/repo/a.py", "working_dir": "/repo"})
    actions = [
        ("create reproduce.py\n", "[File: /repo/reproduce.py]"),
        ("str_replace_editor str_replace /repo/b.py --old_str 'it's' --new_str x", "No replacement was performed"),
        ("edit 1:1\ngit push\nend_of_edit\n", "[File: /repo/a.py]"),
        ("python reproduce.py\n", "KeyError: rows"),
    ]
    history = [
        {"role": "user", "content": "A demonstration.", "is_demo": True},
        {"role": "user", "content": "Solve this.\nISSUE:\nRows are lost.\n\nINSTRUCTIONS:\nOne command at a time."},
        {"role": "user", "content": "KeyError: rows"},
    ]
    trajectory = [{"action": action, "observation": seen, "state": state} for action, seen in actions]

    transcript = read(as_document({"trajectory": trajectory, "history": history}))

    assert (transcript.format, transcript.tool_calls) == ("swe-agent", 4)
    assert [record["text"] for record in transcript.records] == [
        "Rows are lost.",
        "Ran `python reproduce.py`. Its exit status is not known. Output ends: KeyError: rows",
        "reproduce.py",
        "a.py",
    ]


def test_only_what_a_person_typed_to_claude_code_is_theirs():
    declined = "The user doesn't want to proceed with this tool use. To tell you how, the user said:\nNot to main."
    rows = [
        claude_row("user", "hi"),
        claude_row("user", "A skill's text.", isMeta=True),
        claude_row("user", [{"type": "text", "text": t} for t in ("<system-reminder>x</system-reminder>", "Fix it.")]),
        claude_row("user", "A subagent's brief.", isSidechain=True),
        {"type": "api-request-blob", "message": {"role": "user", "content": "A copy."}},
        {"type": "attachment", "attachment": {"type": "queued_command", "prompt": "And the totals."}},
        *claude_call("t1", "Bash", {"command": "git push"}, declined, error=True),
    ]
    transcript = read(as_lines(rows))

    assert found(transcript, "goal") == ["Fix it."]
    assert found(transcript, "prompt") == ["hi", "And the totals.", "Not to main."]
    assert found(transcript, "action") == [("git push", "failed")]


@pytest.mark.parametrize(
    ("fields", "outcome"),
    [({"toolDenialBeforeRun": True}, "failed"), ({"toolCallEnded": "stopped_during_run"}, "unknown"), ({}, "unknown")],
)
def test_a_call_that_the_person_stopped_has_failed_only_if_it_never_began(fields, outcome):
    stopped = "The user doesn't want to proceed with this tool use. The tool use was rejected."
    call, result = claude_call("t1", "Bash", {"command": "git push"}, stopped, error=True)
    edit = claude_call("t2", "Write", {"file_path": "a.py"}, stopped, error=True)
    transcript = read(as_lines([claude_row("user", "Fix it."), call, result | fields, *edit]))

    assert (found(transcript, "action"), found(transcript, "file")) == ([("git push", outcome)], [])


def test_a_command_that_bound_the_conversation_is_no_goal():
    typed = ["$handoffs", "$handoffs mend-it-a1b2c3", "$handoffs new Fix it.", "$handoffs mend-it And the totals."]
    transcript = read(as_lines([codex_row("session_meta", id="01"), *map(codex_user, typed)]))

    assert found(transcript, "goal", "prompt") == ["Fix it.", "And the totals."]


def test_a_forked_subagent_keeps_the_persons_words_apart_from_its_parents():
    rows = [codex_row("session_meta", id="02", forked_from_id="00", source={"subagent": {}})]
    for turn, text in (("01", "Fix it."), ("03", "Review the fix.")):
        rows += [codex_row("event_msg", type="task_started", turn_id=turn), codex_user(text)]

    assert [(record["kind"], record["text"].rpartition(": ")[2]) for record in read(as_lines(rows)).records] == [
        ("goal", "Fix it."),
        ("note", "Review the fix."),
    ]


def test_the_files_of_claude_codes_subagents_are_read_in_the_order_of_their_times(tmp_path):
    def at(minute, rows):
        return as_lines(row | {"timestamp": f"2027-02-03T09:{minute:02}:00.000Z"} for row in rows)

    def ran(id, command, output=None):
        return claude_call(id, "Bash", {"command": command}, output)

    session, subagent = tmp_path / "s1.jsonl", tmp_path / "s1/subagents/agent-a.jsonl"
    subagent.parent.mkdir(parents=True)
    session.write_bytes(
        at(1, [claude_row("user", "Fix it."), *ran("t1", "make lint", "clean")])
        + at(9, [*ran("t2", "make test", "ok"), *ran("t3", "git push")])
    )
    subagent.write_bytes(
        at(0, [claude_row("user", "You may push.")])
        + at(5, [*ran("u1", "echo x > a.py", ""), *ran("u2", "git push", "Everything up-to-date")])
        + b"{broken\n"
    )

    with session.open("rb") as file:
        transcript = read_import(file, path=session)

    assert found(transcript, "goal", "prompt", "note", "check", "file", "action") == [
        "Fix it.",
        ("Files were edited after this check.", 0),
        ("make test", 0),
        "a.py",
        ("git push", "confirmed"),
        ("git push", "unknown"),
    ]
    assert (transcript.skipped_lines, transcript.conversation) == (1, read(session.read_bytes()).conversation)


def test_claude_codes_background_work_is_settled_by_its_notice():
    def notice(id, summary):
        fields = f"<task-id>{id}</task-id><status>completed</status><summary>{summary}</summary>"
        return claude_row("user", f"<task-notification>{fields}</task-notification>")

    rows = [
        *claude_call("t1", "Bash", {"command": "make test"}, "Command running in background with ID: b1"),
        *claude_call("t2", "Bash", {"command": "npm publish"}, "", toolUseResult={"backgroundTaskId": "b2"}),
        *claude_call("t3", "Agent", {"description": "Back"}, "Async agent launched.\nagentId: a1"),
        *claude_call("t4", "Agent", {"description": "Away"}, "Async agent launched.\nagentId: a2"),
        *claude_call("t5", "Task", {"description": "Killed"}),
        notice("b1", 'Background command "make test" failed with exit code 2'),
        notice("a1", "Done"),
    ]
    transcript = read(as_lines(rows))

    assert found(transcript, "check", "action", "prompt", "goal") == [("make test", 2), ("npm publish", "unknown")]
    assert [text.rpartition(": ")[2] for text in found(transcript, "work")] == ["Away", "Killed"]


def test_codex_polls_a_command_to_its_end_and_waits_for_subagents():
    running = "Process running with session ID 7\nOutput:\n"
    rows = [
        *codex_rows([]),
        *codex_call("c1", "exec_command", {"cmd": "go test ./..."}, running),
        *codex_call("c2", "write_stdin", {"session_id": 7}, running + "FAIL export\n"),
        *codex_call("c3", "write_stdin", {"session_id": 7}, "Process exited with code 1\nOutput:\nok totals\n"),
        *(row for id in "abc" for row in codex_call(id, "spawn_agent", {"message": id}, f'{{"agent_id": "{id}1"}}')),
        *codex_call("c4", "wait_agent", {}, json.dumps({"status": {"a1": {"completed": "x"}, "c1": "running"}})),
        codex_user('<subagent_notification>\n{"agent_path": "b1", "status": {}}\n</subagent_notification>'),
    ]
    work, check = read(as_lines(rows)).records

    assert (work["text"][-3:], check["exit_code"], check["output"]) == (": c", 1, "FAIL export\nok totals\n")


@pytest.mark.parametrize("form", ["claude-code", "codex", "gemini-cli log", "atif"])
def test_a_killed_command_is_unknown_whatever_it_printed(form):
    transcript = read(WRITERS[form]([Ran("git push origin fix", "To example.com\n * [new branch] fix -> fix", 143)]))
    assert found(transcript, "action") == [("git push origin fix", "unknown")]


def test_a_check_has_an_outcome_only_if_the_exit_status_is_its_own():
    story = [
        Ran("cd api && uv run pytest", "2 failed", 1),
        Ran("cd api && uv run pytest", "3 passed"),
        Edited("a.py"),
        Ran("npm run lint | tail -1", "4 errors"),
        *(Ran(command, "x") for command in ("echo pytest", "npm install jest", "cat test.py", "pytest --version")),
    ]
    check, hidden, _ = read(claude(story)).records

    assert (check["text"], check["exit_code"]) == ("Files were edited after this check.", 0)
    assert (
        hidden["text"]
        == "Ran `npm run lint | tail -1` on 2027-02-03. Its exit status is not known. Output ends: 4 errors"
    )


def test_files_that_the_shell_writes_are_touched_too():
    lines = [
        "echo 'a > b' >> notes.md 2>/dev/null",
        "cd src && cat > new.py <<'EOF'\nif a > limit: pass\nEOF",
        "sed -i s/a/b/ old.py && ls > /tmp/list",
        "make test > test.log",
    ]
    assert found(read(claude([Ran(line, "x") for line in lines])), "file") == ["notes.md", "src/new.py", "old.py"]


def test_a_secret_is_masked_before_its_text_is_cut():
    key = "ghp_" + "Zq7Lm2Xv9Rt4Kb8Nc3Wd6Yf1Hs5Jp0Ga2UeT"
    padded = ["x " * ((limit - 20) // 2) + key + " y" * 12_000 for limit in (160, 9_970)]
    story = [f"Use {key}.", *(Ran(f"curl -X POST example.com -d '{text}'", text) for text in padded)]

    transcript, steps = read_with_steps(claude(story))

    assert (len(steps), key[4:10] in json.dumps([transcript.as_import("t"), steps])) == (2, False)
