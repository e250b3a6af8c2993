"""`connect` and `doctor` with a server. What they do to files is in tests/agents."""

import json
import os
import pty
import secrets
import subprocess

from handoffs.agents import spool
from handoffs.client.link import Link
from handoffs.rules.effects import EVERYDAY
from tests.support.server import HANDOFFS
from tests.support.services import free_port


def allowed(client):
    return client.get("/project")["allow"]


def troubles(shell, **variables):
    done = shell("doctor", "--json", **variables)
    codes = [check["code"] for check in json.loads(done.out)["checks"] if check["status"] == "fault"]
    return done.status, codes


def test_a_dry_run_shows_each_line_and_changes_nothing(lone_shell):
    shown = lone_shell.ok("connect", "codex", "--dry-run", PATH="/nowhere")
    assert f'+command = "{HANDOFFS}"' in shown.splitlines()
    assert os.listdir(lone_shell.folder) == []


def test_with_no_server_the_settings_are_written_all_the_same(lone_shell):
    dead = {"HANDOFFS_URL": f"http://127.0.0.1:{free_port()}", "HANDOFFS_TOKEN": "hnd_x"}
    done = lone_shell("connect", "claude", **dead)
    assert (done.status, sorted(os.listdir(lone_shell.folder))) == (0, [".claude", ".mcp.json"])
    assert done.err.startswith("handoffs: The settings are written, but the rest is not done. The server at")
    assert troubles(lone_shell, **dead) == (1, ["server_down"])
    assert troubles(lone_shell, **dead, CODEX_SANDBOX_NETWORK_DISABLED="1") == (1, ["no_loopback"])
    assert "Claude Code is no longer connected" in lone_shell.ok("connect", "claude", "--remove")
    assert os.listdir(lone_shell.folder) == []


def test_it_links_the_folder_and_only_an_admin_who_says_so_grants(shell):
    shell.person.patch("/project", {"allow": ["mail.send"], "forbid": ["pr.*"]})
    said = shell.ok("connect", "claude", HANDOFFS_URL=shell.url, HANDOFFS_TOKEN=shell.agent.token)
    assert "These wait for your approval each time: git.push" in said
    assert (shell.link.token, troubles(shell)) == (shell.agent.token, (0, []))
    assert shell("connect", "claude", "--allow-everyday").status == 3
    shell.ok("connect", "claude", **shell.as_person)
    assert allowed(shell.agent) == ["mail.send"]

    granted = shell.json("connect", "claude", "--allow-everyday", **shell.as_person)["allowed"]

    assert granted == [verb for verb in EVERYDAY if not verb.startswith("pr.")]
    assert (allowed(shell.agent), shell.link.token) == (["mail.send", *granted], shell.agent.token)


def test_at_the_servers_own_terminal_a_yes_grants(shell, server):
    shell.begin()
    own = {name: value for name, value in server.env.items() if name.startswith("HANDOFFS_")}
    for answer, verbs in ((b"\n", []), (b"y\n", list(EVERYDAY))):
        keyboard, terminal = pty.openpty()
        os.write(keyboard, answer)
        command = [HANDOFFS, "connect", "gemini"]
        subprocess.run(command, cwd=shell.folder, env=shell.env | own, stdin=terminal, stdout=terminal, timeout=60)
        os.close(keyboard), os.close(terminal)
        assert allowed(shell.agent) == verbs


def test_doctor_names_a_token_that_is_refused_and_a_task_that_is_gone(shell):
    assert troubles(shell) == (1, ["no_token"])
    Link(str(shell.folder), shell.url, f"hnd_{secrets.token_hex(8)}").save()
    assert troubles(shell) == (1, ["token_revoked"])
    Link(str(shell.folder), shell.url, shell.agent.token, "gone").save()
    assert troubles(shell) == (1, ["unknown_task"])


def test_doctor_delivers_what_waits_once_it_can(shell, monkeypatch):
    task = shell.begin()
    run = shell.agent.task(task.id).start_run()["run"]
    monkeypatch.setenv("HANDOFFS_HOME", shell.env["HANDOFFS_HOME"])
    step = {"id": "1", "tool": "Bash", "input": "qsub job-42", "output": "Queued.\nSoon.", "exit_code": 0}
    spool.keep(shell.agent.task(task.id, run=run), {"path": "/steps", "body": [step], "key": "k"})

    assert "wait in the spool: 1." in shell("doctor", HANDOFFS_TOKEN="hnd_revoked").out
    assert "now delivered: 1." in shell.ok("doctor")
    assert shell.ok("search", "job-42") == r"run 1, step 1  step  qsub job-42\nQueued.\nSoon."
    heading, *rest = shell.ok("show", "run", "1,", "step", "1").splitlines()
    assert heading.startswith("run 1, step 1: Bash, exit 0, at ")
    assert rest == ["input:", "  qsub job-42", "output:", "  Queued.", "  Soon."]
