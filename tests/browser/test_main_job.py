"""From a failing test in a real repository, through a review in the browser, to a fresh run."""

import hashlib
import json
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from tests.support.services import eventually

READER = 'def rows(payload):\n    return payload.get("items", [])\n'
TEST = 'from reader import rows\n\n\ndef test_rows():\n    assert len(rows({"rows": [1, 2]})) == 2, "no rows"\n'
SAVE_INPUT = [sys.executable, "-c", "import sys; open('../read', 'wb').write(sys.stdin.buffer.read())"]


@pytest.fixture
def shell(server, tmp_path):
    repository = tmp_path / "repository"
    repository.mkdir()
    (repository / "reader.py").write_text(READER)
    (repository / "test_reader.py").write_text(TEST)
    place = {"cwd": repository, "env": server.env, "text": True}
    started = []

    def run(*command, status=0, background=False):
        if background:
            return started.append(subprocess.Popen(command, **place))
        done = subprocess.run(command, capture_output=True, timeout=60, **place)
        assert done.returncode == status, done.stderr
        return done.stdout

    run("git", "init", "-q")
    run("git", "add", ".")
    run("git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid", "commit", "-qm", "Start")
    yield run
    for process in started:
        process.kill()
        process.wait()


@pytest.mark.parametrize("waiter", [["start", "--wait"], ["runner"]], ids=["start", "runner"])
def test_an_approval_in_the_browser_starts_the_fresh_run_on_the_approved_bytes(
    shell, team, open_page, tmp_path, waiter
):
    shell("handoffs", "init", "--project", team.project)
    task = team.agent.task(
        shell("handoffs", "new", "The reader returns every row.", "--constraint", "Keep the API.").strip()
    )
    shell("handoffs", "add", "hypothesis", "The library broke it.")
    shell("handoffs", "check", "--hypothesis", "H1", "--", "pytest", "-q", status=1)
    shell("handoffs", "add", "next_check", "Try another library version.", "--depends-on", "H1")
    asked = json.loads(shell("handoffs", "request", "--json", "--reason", "Going in circles."))
    shell("handoffs", *waiter, "--", *SAVE_INPUT, background=True)
    page = open_page(asked["url"])

    page.get_by_role("link", name="Output of K1").click()
    expect(page.locator("#K1 pre")).to_contain_text("AssertionError: no rows")
    page.get_by_role("button", name="Confirm all 2").click()
    expect(page.get_by_text("G1, C1 are now in force.")).to_be_visible()
    page.locator("#H1").get_by_role("link", name="Mark refuted").click()
    page.locator("#H1").get_by_role("button", name="Mark refuted").click()
    expect(page.get_by_text("H1 is marked refuted.")).to_be_visible()
    page.get_by_role("link", name="Replace it").click()
    page.get_by_label("What should the run check first?").fill("Read “rows”, not “items”.")
    page.get_by_role("button", name="Save the next check").click()
    expect(page.locator("#decision")).to_contain_text("Nothing was flagged.")
    page.get_by_role("link", name="Exact text").click()
    approved = page.locator("#exact").text_content().encode()
    assert not (tmp_path / "read").exists()
    page.get_by_role("button", name="Approve handoff 4").click()

    expect(page.locator("#decision")).to_contain_text("Run 1 has started")
    eventually(lambda: [run["state"] for run in task.items("/runs")] == ["ended"])
    assert (tmp_path / "read").read_bytes() == approved
    assert hashlib.sha256(approved).hexdigest() == task.get("/handoffs/4")["digest"]
    assert "Read “rows”, not “items”." in approved.decode()
    assert "Try another library version." not in approved.decode()
    task.post("/finish")
