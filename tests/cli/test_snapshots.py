import pytest

from handoffs.cli.reading import json_given, read_text
from handoffs.client import Problem
from handoffs.client.limits import MAX_SNAPSHOT
from tests.cli.test_act import in_a_run


def test_a_snapshot_of_a_megabyte_comes_back_byte_for_byte(shell):
    shell.begin()
    memory = "Prix\xa0: 12 €\r\n\tplan\x1b[1m\n".encode().ljust(MAX_SNAPSHOT - 1, b"x") + b"\n"
    assert shell("snapshot", "-", stdin=memory) == (0, "Z1\n", "")
    assert shell("show", "z1").out.encode() == memory
    too_much = "handoffs: Standard input is over the limit of 1 MB. Shorten it.\n"
    assert shell("snapshot", "-", stdin=memory + b"x") == (1, "", too_much)


def test_a_clock_runs_out_and_the_run_recovers(shell):
    task, run = in_a_run(shell)
    shell.write("memory.md", "Batch 7 is next.\nNever resend.\n")
    assert shell("snapshot", "memory.md").status == 2
    assert shell.ok("snapshot", "--max-steps", "1", "--action", "batch-7", "--file", "memory.md") == "Z1"
    assert "Z1's clock of 1 step runs until `handoffs release Z1`, or until the action batch-7" in shell.ok("status")
    run.add("hypothesis", "Resending is safe.")
    drift = "- Never resend.\n+ Resend.\nRecords written since: H1."
    assert shell.ok("diff", "z1", "--task", task.id, "Batch 7 is next.\nResend.") == drift

    run.post("/steps", [{"tool": "shell", "input": "ls", "output": ""}])
    assert shell("release", "Z1").status == 3
    assert shell.ok("recover", "Z1", "--note", "It drifted.").startswith("Handoff 2 is pending.")
    assert shell.ok("release", "Z1", **shell.as_person) == "Z1 has no clock running."


def test_status_keeps_a_results_lines(shell):
    shell.begin().add("result", "Buy from Alder.\nIt is the cheapest.", revision=1)
    assert "\n  Buy from Alder.\n  It is the cheapest.\n" in shell.ok("status")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252"])
def test_a_file_is_read_however_it_was_saved(tmp_path, encoding):
    path = tmp_path / "ask.json"
    path.write_bytes('{"city": "Zürich"}\r\n'.encode(encoding))
    assert json_given("--ask", f"@{path}") == {"city": "Zürich"}


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ("ask.json", "give @FILE"),
        ("@nowhere.json", "No such file"),
        ("", "it is empty"),
        ("```json\n{}\n```", "line 1, at '```json"),
        ("[1]", "must be a JSON object"),
        ('{"total": NaN}', "NaN is not a number"),
        ('{"total": 1, "total": 2}', "'total' 2 times"),
        pytest.param("[" * 100_000, "nested too deeply", id="deep"),
    ],
)
def test_what_is_no_json_object_is_refused_with_its_cause(given, cause):
    with pytest.raises(Problem, match=cause):
        json_given("--ask", given)


def test_a_binary_file_is_refused(tmp_path):
    (tmp_path / "memory").write_bytes(b"\x89PNG\r\n\x1a\n\0\0")
    with pytest.raises(Problem, match="no plain text"):
        read_text(str(tmp_path / "memory"), MAX_SNAPSHOT)
