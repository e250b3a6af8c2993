import os
import shutil
import signal
import socket
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.chain.relay import relaying
from tests.cli.shell import GOAL
from tests.hooks.terminal import records, steps_of
from tests.support import services

KEY = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0hJ3kL6"


@contextmanager
def unreachable(shell, agent):
    agent.env |= {"HANDOFFS_URL": f"http://127.0.0.1:{services.free_port()}", "HANDOFFS_TOKEN": shell.agent.token}
    yield
    del agent.env["HANDOFFS_URL"], agent.env["HANDOFFS_TOKEN"]


def test_work_goes_on_and_is_delivered_once(shell, terminal):
    task = shell.begin(allow=["git.push"], check={"command": "false"})
    claude = terminal(HANDOFFS_TASK=task.id)
    claude.start()
    claude.run("true")
    with unreachable(shell, claude):
        assert "does not answer" in claude.say(f"Use the key {KEY}.")["systemMessage"]
        assert [claude.run(f"echo {KEY}"), claude.run("false"), claude.end_turn()] == [{}] * 3
        assert "must be recorded first" in claude.before("git push").blocked
        claude.before(f"echo {KEY} again")
    home = shell.scratch / "no-data"
    assert [path for path in home.rglob("*") if path.is_file() and KEY in path.read_text()] == []
    # As if every reply had been lost.
    shutil.copytree(home / "agents/spool", shell.scratch / "again")
    claude.after(0, "")
    shutil.copytree(shell.scratch / "again", home / "agents/spool", dirs_exist_ok=True)
    claude.run("true")
    assert (steps_of(task), len(records(task, "prompt")), records(task, "check", "exit_code")) == ([6], 1, [(1,)])
    assert list(home.glob("agents/spool/*/*")) == []


def test_more_waiting_output_than_one_request_holds_is_all_delivered(shell, terminal):
    task = shell.begin()
    claude = terminal(HANDOFFS_TASK=task.id)
    claude.start()
    with unreachable(shell, claude):
        for _ in range(8):
            claude.before("cat " + "\x01" * 60_000)
            claude.after(0, "\x01" * 60_000)
    services.eventually(lambda: claude.say("ok") is not None and steps_of(task) == [8])


def test_steps_from_before_any_run_go_to_the_one_that_starts(shell, terminal):
    task = shell.begin()
    claude = terminal(HANDOFFS_TASK=task.id)
    with unreachable(shell, claude):
        assert "does not answer" in claude.start()["systemMessage"]
        assert [claude.say("Mend it."), claude.run("true")] == [{}, {}]
    assert GOAL in claude.run("true").told
    assert (steps_of(task), records(task, "prompt", "text")) == ([2], [("Mend it.",)])


def test_a_write_that_never_gets_through_holds_up_no_other(shell, terminal):
    def handle(call):
        if len(call.data) > 30_000 or (b"cursed" in call.data and not mended):
            call.status, call.content = 413 if len(call.data) > 30_000 else 500, b"<html>No.</html>"
        else:
            call.deliver()

    shell.commit(a="1")
    shell.write("a", "row\n" * 10_000)
    task, mended = shell.begin(allow=["git.push"]), False
    with relaying() as relay:
        proxy = {"HANDOFFS_URL": relay.line(shell.url, handle), "HANDOFFS_TOKEN": shell.agent.token}
        claude = terminal(HANDOFFS_TASK=task.id, **proxy)
        claude.start()
        claude.hook("SessionEnd", reason="other")
        assert [run["state"] for run in task.items("/runs")] == ["idle"]
        claude.run("echo cursed")
        assert (claude.before("git push"), steps_of(task)) == ({}, [0])
        mended = True
        claude.execute("handoffs doctor")
    assert steps_of(task) == [1]


def test_a_server_that_hangs_is_waited_for_once(shell, terminal):
    task = shell.begin(allow=["git.push"])
    claude = terminal(HANDOFFS_TASK=task.id)
    claude.start()
    with socket.create_server(("127.0.0.1", 0)) as silent:
        claude.env |= {"HANDOFFS_URL": f"http://127.0.0.1:{silent.getsockname()[1]}", "HANDOFFS_TOKEN": "hnd_a"}
        assert claude.before("ls").blocked == ""
        assert (claude.after(0, ""), "must be recorded first" in claude.before("git push").blocked) == ({}, True)
        silent.setblocking(False)
        silent.accept()[0].close()
        with pytest.raises(BlockingIOError):
            silent.accept()


def test_a_refused_token_is_an_outage_too(shell, terminal):
    task = shell.begin(allow=["git.push"])
    claude = terminal(HANDOFFS_TASK=task.id)
    claude.start()
    claude.env["HANDOFFS_TOKEN"] = "hnd_revoked"
    assert "refuses this folder's token" in claude.before("git push").blocked
    del claude.env["HANDOFFS_TOKEN"]
    assert (claude.run("true"), steps_of(task)) == ({}, [2])


def test_a_hook_that_cannot_write_blocks_only_outside_effects(shell, terminal):
    task = shell.begin(allow=["git.push"])
    claude = terminal(HANDOFFS_TASK=task.id, HANDOFFS_HOME=str(shell.write("not-a-folder", "")))
    assert "cannot be recorded" in claude.before("git push").blocked
    shell.write(".handoffs.toml", '[[effects]]\nverb = "batch.submit"\ncommand = "reportctl submit"\n')
    assert "cannot be recorded" in claude.before("reportctl submit 7").blocked
    with pytest.raises(AssertionError, match="hook failed"):
        claude.before("ls")


def _servers_of(home):
    """The processes that a hook started on this test's own data folder."""
    return [int(link.parts[2]) for link in Path("/proc").glob("[0-9]*/cwd") if os.path.realpath(link) == str(home)]


def test_the_hook_starts_the_embedded_server(own_server, terminal):
    server, shell = own_server
    task = shell.begin()
    claude = terminal(on=shell, HANDOFFS_TASK=task.id, HANDOFFS_HOME=server.env["HANDOFFS_HOME"])
    server.kill("serve")
    try:
        answer = claude.start()
        embedded = "HANDOFFS_DATABASE_URL" not in server.env
        assert (GOAL in answer.told, "does not answer" in answer["systemMessage"]) == (embedded, not embedded)
    finally:
        for pid in _servers_of(server.env["HANDOFFS_HOME"]):
            os.kill(pid, signal.SIGKILL)
