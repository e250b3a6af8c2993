"""Real pushes to a bare repository."""

from tests.cli.shell import approve
from tests.hooks.terminal import records
from tests.support.services import eventually


def test_a_forbidden_push_does_not_happen(shell, agent):
    task = shell.begin(forbid=["git.push"])
    script = [agent.shell("true && git -C . push origin main"), agent.shell('echo "git push" > said')]

    requests = agent.run("Ship it.", *script, HANDOFFS_TASK=task.id)

    assert (shell.git("ls-remote", "origin"), (shell.folder / "said").read_text()) == ("", "git push\n")
    assert "Handoffs blocked this" in requests[1].text
    assert records(task, "action", "status") == [("refused",)]


def test_a_program_killed_in_a_push_leaves_it_unknown_and_the_next_run_cannot_repeat_it(shell, agent):
    task = shell.begin(allow=["git.push"])
    arrivals, released = shell.scratch / "arrivals", shell.scratch / "released"
    stall = f"echo push >> {arrivals}; for i in $(seq 600); do [ -e {released} ] || sleep 0.1; done"
    shell.write("../remote/hooks/post-receive", f"#!/bin/sh\n{stall}\n").chmod(0o700)

    agent.start("Ship it.", agent.shell("git push origin main"), HANDOFFS_TASK=task.id)
    eventually(arrivals.exists, seconds=180)
    agent.kill()
    released.touch()
    pushed = shell.git("rev-parse", "HEAD")
    shell.commit(a="2")

    assert agent.run("Go on.", HANDOFFS_TASK=task.id) == []
    assert "A1 [outcome unknown" in approve(task, 2)["text"]
    requests = agent.run("Go on.", agent.shell("git push origin main"), HANDOFFS_TASK=task.id)

    assert "A1 may already have done this" in requests[1].text
    assert (arrivals.read_text(), shell.git("ls-remote", "origin").split()[0]) == ("push\n", pushed)
    assert records(task, "action", "status")[0] == ("unknown",)
