"""Exit statuses, help, and what the command loads."""

import json
import re
import sys
from pathlib import Path

import pytest

from handoffs.cli.adding import KINDS
from handoffs.cli.main import COMMANDS, main
from handoffs.writes.schemas.records import WRITTEN_KINDS
from tests.support.services import free_port

NAMES = [name for group in COMMANDS.values() for name in group]
REFERENCE = (Path(__file__).parents[2] / "docs" / "cli.md").read_text()
LIST_MODULES = "import sys; from handoffs.cli.main import main; print(main(), *sys.modules, file=sys.stderr)"


def loaded_by(shell, *words):
    status, *modules = shell.program(sys.executable, "-c", LIST_MODULES, *words).err.splitlines()[-1].split()
    assert status == "0"
    return {name.partition(".")[0] for name in modules} | set(modules)


@pytest.mark.parametrize("name", NAMES)
def test_each_command_has_help_and_the_reference_names_its_options(name, capsys):
    with pytest.raises(SystemExit) as stopped:
        main([*name.split(), "--help"])
    options = set(re.findall(r"^  (--[a-z-]+)", capsys.readouterr().out, re.MULTILINE))
    assert (stopped.value.code, f"`{name}" in REFERENCE) == (0, True)
    assert options - set(re.findall(r"--[a-z-]+", REFERENCE)) == set()


def test_help_lists_every_kind_that_can_be_added():
    """Only the hooks write prompts."""
    assert KINDS.replace("-", "_").split(", ") == [kind for kind in WRITTEN_KINDS if kind != "prompt"]


def test_client_commands_load_no_django_and_the_frequent_ones_nothing_slow(shell):
    shell.begin()
    note = shell.write("note.md", "Goal: Ship it.\n")
    server_side = {"django", "celery", "pydantic", "ninja"}
    for words in (
        ["status"],
        ["check", "--", "true"],
        ["start", "--", "true"],
        ["request"],
        ["import", note],
        ["compare"],
    ):
        assert loaded_by(shell, *words) & server_side == set()
    bare = set(shell.program(sys.executable, "-c", "import sys, http.client; print(*sys.modules)").out.split())
    slow = {"typing", "dataclasses", "pathlib", "subprocess", "shutil", "hashlib", "tempfile", "handoffs.rules"} - bare
    for words in (["handover"], ["add", "note", "Quick."], ["add", "claim", "Likely.", "--basis", "assumed"]):
        assert loaded_by(shell, *words) & (server_side | slow) == set()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["stauts"], "There is no command `stauts`. Did you mean `status`? `handoffs --help` lists them."),
        (["stop", "--task", ""], "argument --task: give a task's id. See `handoffs stop --help`."),
        (["member"], "Use `handoffs member add`."),
        (["add", "note"], "the following arguments are required: TEXT. See `handoffs add --help`."),
        (["check", "pytest"], "Give the command to run after `--`. See `handoffs check --help`."),
        (["serve", "--port", "70000"], "Give a port from 1 to 65535. See `handoffs serve --help`."),
        (
            ["new", "Ship.", "--budget", "lots"],
            "argument --budget: give caps such as steps=400,cost=2.50. See `handoffs new --help`.",
        ),
    ],
)
def test_bad_usage_is_status_2(lone_shell, words, message):
    assert lone_shell(*words) == (2, "", f"handoffs: {message}\n")


def test_it_runs_as_a_module_too(lone_shell):
    assert lone_shell.program(sys.executable, "-m", "handoffs", "--help") == lone_shell("--help")


def test_each_kind_of_refusal_has_its_status(shell):
    task = shell.begin()
    assert shell("show", "k9") == (
        1,
        "",
        f"handoffs: Task {task.id} has no record 'K9'. `handoffs records` lists them.\n",
    )
    assert shell("add", "note", "Hm.", "--why", "So.") == (2, "", "handoffs: why: There is no such field.\n")
    assert shell("resume", **shell.as_person) == (3, "", "handoffs: This task is already active.\n")
    assert shell("stop") == (
        3,
        "",
        "handoffs: Only a person can stop a task. Ask one to do it on the task's page.\n"
        "This folder's link holds an agent's token. Use the pages, or put a person's in HANDOFFS_TOKEN.\n",
    )


def test_with_json_the_problem_goes_to_stdout(shell):
    shell.begin()
    refused, misused = shell("resume", "--json", **shell.as_person), shell("show", "--json")
    problem = {"title": "Conflict", "status": 409, "code": "wrong_state", "detail": "This task is already active."}
    assert (refused.status, json.loads(refused.out), refused.err) == (3, problem, "")
    assert (misused.status, json.loads(misused.out)["code"], misused.err) == (2, "bad_usage", "")


def test_what_is_missing_is_named(lone_shell):
    url = f"http://127.0.0.1:{free_port()}"
    steps = [
        ({}, "This folder is not linked. Run `handoffs init`, or set HANDOFFS_TOKEN."),
        ({"HANDOFFS_TOKEN": "t"}, "No task is chosen. Run `handoffs new GOAL` or `handoffs use TASK`."),
        (
            {"HANDOFFS_TASK": "x"},
            f"The server at {url} does not answer (Connection refused). "
            "Start it with `handoffs serve`, or set HANDOFFS_URL.",
        ),
        ({"HANDOFFS_URL": "nonsense"}, "'nonsense' is not a server's address. Give one such as http://127.0.0.1:8765."),
        ({"HANDOFFS_TOKEN": "a\nb"}, "The token holds characters that none has. Copy it again."),
    ]
    variables = {"HANDOFFS_URL": url}
    for more, message in steps:
        variables |= more
        assert lone_shell("handover", **variables) == (1, "", f"handoffs: {message}\n")


def test_a_reader_that_leaves_early_causes_no_traceback(shell):
    shell.begin().post("/records", [{"kind": "note", "text": "x" * 20_000}] * 20)
    piped = shell.program("bash", "-o", "pipefail", "-c", "handoffs records --json | head -c 9")
    assert piped == (141, '{"items":', "")
