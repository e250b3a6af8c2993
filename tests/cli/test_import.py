import os

NOTE = """Goal: Export every row.
Constraints: Keep the columns.
Next check: Map the field.

## Done
- [x] Saved a reply.
"""
RECORDS = [
    {"kind": "goal", "text": "Export every row."},
    {"kind": "constraint", "text": "Keep the columns."},
    {"kind": "next_check", "text": "Map the field."},
    {"kind": "work", "text": "Saved a reply."},
]
MISSING = ["evidence", "failed attempts", "running jobs"]


def test_a_dry_run_needs_no_server(lone_shell):
    lone_shell.write("note.md", NOTE)
    assert lone_shell.json("import", "note.md", "--dry-run") == {
        "format": "note",
        "records": RECORDS,
        "missing": MISSING,
        "tool_calls": 0,
        "compactions": 0,
        "skipped_lines": 0,
        "stall": None,
        "task": None,
        "url": None,
    }
    assert lone_shell.link is None


def test_a_note_becomes_the_current_task_with_a_handoff_to_review(shell):
    commit = shell.commit(note__md=NOTE)
    before = shell.begin()

    printed = shell.ok("import", "note.md")

    task = shell.person.task(shell.link.task)
    handoff = task.get("/handoffs/1")
    assert printed.splitlines() == [
        "Read 4 records: 1 goal, 1 constraint, 1 next check, 1 work item.",
        f"The note lacks: {', '.join(MISSING)}.",
        f"Handoff 1 of the task {task.id} is pending.",
        handoff["url"],
    ]
    assert [record["status"] for record in task.items("/records")] == ["proposed", "proposed", "current", "done"]
    assert (handoff["workspace"]["commit"], len(list(before.items("/records")))) == (commit, 1)


def test_only_an_explicit_task_is_added_to(shell):
    target, current = shell.begin("Target."), shell.begin("Current.")
    shell.write("note.md", NOTE)
    report = shell.json("import", "note.md", "--task", target.id)
    assert (report["task"], report["url"], shell.link.task) == (target.id, target.get("/handoffs/1")["url"], current.id)
    assert shell.json("import", "note.md", HANDOFFS_TASK=target.id)["task"] not in (target.id, current.id)


def test_a_file_that_is_no_note_gets_its_cause(lone_shell):
    lone_shell.write("empty.md", "")
    os.truncate(lone_shell.write("huge.md", "Words. " * 200_000), 2**36)
    for name, cause in {
        "nothing.md": "No such file",
        ".": "Is a directory",
        "empty.md": "empty",
        "huge.md": "1 MB",
    }.items():
        done = lone_shell("import", name, "--dry-run")
        assert (done.status, done.out, done.err.count("\n"), cause in done.err.partition(name)[2]) == (1, "", 1, True)
