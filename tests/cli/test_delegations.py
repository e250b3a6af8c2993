import json

from handoffs.client import Client
from tests.cli.shell import runs_of
from tests.cli.test_act import in_a_run

PURCHASE = {
    "ask_schema": {"type": "object", "required": ["budget"]},
    "result_schema": {"type": "object", "required": ["total", "days"]},
    "gates": [{"field": "total", "op": "<=", "value_from": "budget"}, {"field": "days", "op": ">=", "value": 30}],
}
DELEGATE = ("delegate", "bot", "Find chairs.", "--deadline", "2h")


def test_work_is_delegated_taken_checked_and_read(shell):
    task, _ = in_a_run(shell, budget={"steps": 50})
    shell.write("purchase.json", json.dumps(PURCHASE).encode("utf-16"))
    assert shell.ok("type", "set", "purchase", "purchase.json", **shell.as_person) == "purchase is at version 1."
    shell.write("ask.json", '{"budget": 900}')
    done = shell(*DELEGATE, "--type", "purchase", "--ask", "@ask.json", "--allow", "", "--budget", "steps=80")
    child = task.record("T1")["task"]
    assert (done.out, f"`handoffs take {child}`" in done.err, "50 steps" in done.err) == ("T1\n", True, True)
    again = shell("delegate", "--to", "Bot", "--deadline", "1h", "Look for seats.")
    assert (again.status, "name T1 in --distinct-from" in again.err) == (3, True)
    assert shell.ok("delegations").startswith(f"{child}  bot  due ")

    taken = shell.program("sh", "-c", f'eval "$(handoffs take {child})"; echo $HANDOFFS_TOKEN').out.strip()
    own = {"HANDOFFS_TOKEN": taken, "HANDOFFS_TASK": child}
    assert [one["id"] for one in Client(shell.url, taken).items("/tasks")] == [child]
    assert shell.ok("show", "I1", **own).count('"budget"') == 1
    refused = shell("complete", "--result", '{"total": 950, "days": 14}', **own)
    faults = [fault.partition(":")[0] for fault in refused.err.splitlines()[1:]]
    assert (refused.status, faults) == (3, ["  result.total", "  result.days"])

    shell.agent.task(child).add("claim", "The price.", basis="assumed")
    shell.ok("complete", "--result", "-", "--cite", "total=l1", stdin=b'{"total": 880, "days": 30}', **own)
    assert shell.agent.task(child).record("E1")["cites"] == {"total": ["L1"]}
    assert 'result:\n  {\n    "total": 880,\n    "days": 30\n  }' in shell.ok("show", "t1")
    assert f"Delegation T1 is completed, to bot as the task {child}." in shell.ok("status")


def test_a_command_that_completes_its_task_is_left_to_finish(shell):
    task, run = in_a_run(shell)
    child = run.delegate("bot", "Find chairs.", deadline="2h")["task"]
    # Long enough for a heartbeat to find the run ended.
    done = shell("take", child, "--", "sh", "-c", "handoffs complete --failed >/dev/null; sleep 2.3; echo tidied")
    assert (done.status, done.out, "handoffs:" in done.err) == (0, "tidied\n", False)
    assert task.record("T1")["status"] == "failed"


def test_a_runner_with_a_delegates_token_does_only_its_own_work(shell, server):
    task, run = in_a_run(shell)
    project = shell.agent.get("/me")["project"]
    token = server.command("token", "create", "--delegate", "--name", "sourcing", "--project", project)
    mine = run.delegate("Sourcing", "Find chairs.", deadline="2h")["task"]
    other = run.delegate("legal", "Read the terms.", deadline="2h", distinct_from=["T1"])["task"]
    for only in (["--task", mine], []):
        shell.ok("runner", "--once", *only, "--", "handoffs", "complete", "--result", "{}", HANDOFFS_TOKEN=token)
    assert (task.record("T1")["status"], runs_of(shell.person.task(other))) == ("completed", [])
    assert shell.ok("cancel", "t2").startswith("T2 is cancelled.")


def test_a_type_can_be_printed_edited_and_set_again(shell):
    shell.begin()
    shell.person.set_type("purchase", PURCHASE)
    edited = json.dumps(shell.json("type", "purchase") | {"gates": []}).encode()
    shell.ok("type", "set", "purchase", "-", stdin=edited, **shell.as_person)
    assert shell.ok("types") == "purchase  version 2  by ada"
    assert "gates:\n  The result's total" in shell.ok("type", "purchase", "--version", "1")


def test_endpoints_are_added_listed_and_removed(shell):
    shell.begin()
    url = f"{shell.url}/a2a"
    shell.ok("endpoint", "add", "sourcing", url, "--token", "-", stdin=b"made-up\n", **shell.as_person)
    assert shell.ok("endpoints", **shell.as_person) == f"sourcing  {url}  with a token"
    assert shell.ok("endpoints") == "sourcing"
    shell.ok("endpoint", "remove", "sourcing", **shell.as_person)
    assert shell.person.endpoints() == []
