import re
import socket
import socketserver
import sys
import threading
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from django.conf import settings

from handoffs.agents.supervising.starting import _Attempts
from handoffs.client import Client, Problem, Task, limits, transport
from handoffs.formats.documents import MAX_DOCUMENT_BYTES
from handoffs.rules.snapshots import MAX_SNAPSHOT_BYTES
from handoffs.writes.schemas import base, records, workspaces
from tests.cli.shell import runs_of


@contextmanager
def faulty_proxy(url, replies):
    """Passes each request on, and answers with the next of `replies` in place of the server. Then it is honest."""

    class Relay(socketserver.StreamRequestHandler):
        def handle(self):
            head = b"".join(iter(self.rfile.readline, b"\r\n"))
            length = re.search(rb"Content-Length: (\d+)", head)
            with socket.create_connection(("127.0.0.1", urlsplit(url).port)) as server, server.makefile("rb") as answer:
                server.sendall(head + b"Connection: close\r\n\r\n" + self.rfile.read(int(length[1]) if length else 0))
                reply = answer.read()
            self.wfile.write(replies.pop(0) if replies else reply)

    with socketserver.TCPServer(("127.0.0.1", 0), Relay) as proxy:
        threading.Thread(target=proxy.serve_forever, args=(0.01,)).start()
        try:
            yield f"http://127.0.0.1:{proxy.server_address[1]}"
        finally:
            proxy.shutdown()


@pytest.fixture(autouse=True)
def quick_retries(monkeypatch):
    monkeypatch.setattr(transport, "_RETRY_PAUSES", (0, 0))


def test_a_write_whose_reply_is_lost_is_retried_and_has_one_effect(shell):
    task = shell.begin()
    cut_short = b"HTTP/1.1 201 Created\r\nContent-Length: 99\r\n\r\n{"
    with faulty_proxy(shell.url, [b"", cut_short]) as url:
        through = Client(url, shell.agent.token).task(task.id)
        assert [through.add("note", "Same."), through.add("note", "Same.")] == ["M1", "M2"]
    assert len(list(task.items("/records", kind="note"))) == 2


def test_a_run_whose_start_was_never_answered_is_picked_up(shell):
    task, attempts = shell.begin(), _Attempts()
    with faulty_proxy(shell.url, [b""] * 3) as url:
        through = Client(url, shell.agent.token).task(task.id)
        with pytest.raises(Problem, match="may have been saved"):
            attempts.post(through, {"workspace": {"commit": "before"}})
        started = attempts.post(through, {"workspace": {"commit": "after"}})
    assert (started["run"], runs_of(task)) == (next(task.items("/runs"))["run"], [("live", "")])


@pytest.mark.parametrize(("status", "passing"), [(200, False), (403, False), (502, True)])
def test_another_programs_reply_is_a_problem(shell, status, passing):
    with faulty_proxy(shell.url, [b"HTTP/1.0 %d X\r\n\r\n<html>" % status]) as url, pytest.raises(Problem) as raised:
        Client(url, shell.agent.token).get("/me")
    assert (raised.value.code, raised.value.is_passing) == ("bad_reply", passing)


def test_lists_are_read_to_their_end(shell, monkeypatch):
    monkeypatch.setattr("handoffs.client.routes._PAGE", 2)
    task = shell.begin()
    refs = task.post("/records", [{"kind": "note", "text": "One of many."}] * 5)["refs"]
    assert [record["ref"] for record in task.items("/records", kind="note")] == refs


def test_a_key_of_any_characters_has_one_effect(shell):
    task, note = shell.begin(), {"kind": "note", "text": "Once."}
    refs = [task.post("/records", note, key=key)["ref"] for key in ("für-7", "注文\n7", "f%C3%BCr-7") * 2]
    assert refs == ["M1", "M2", "M3"] * 2


def test_the_limits_are_the_servers():
    workspace = workspaces.WorkspaceInput.model_json_schema()["properties"]
    assert {name: value for name, value in vars(limits).items() if name.startswith("MAX_")} == {
        "MAX_BODY": settings.DATA_UPLOAD_MAX_MEMORY_SIZE,
        "MAX_SOURCE": MAX_DOCUMENT_BYTES,
        "MAX_SNAPSHOT": MAX_SNAPSHOT_BYTES,
        "MAX_TEXT": base.MAX_TEXT,
        "MAX_OUTPUT": records.MAX_OUTPUT,
        "MAX_PATCH": workspaces.MAX_PATCH,
        "MAX_PATH": workspace["changed"]["items"]["maxLength"],
        "MAX_CHANGED": workspace["changed"]["maxItems"],
        "MAX_FILES": workspace["files"]["maxProperties"],
        "MAX_BRANCH": workspace["branch"]["anyOf"][0]["maxLength"],
        "MAX_NUMBER": records.Check.model_json_schema()["properties"]["score"]["anyOf"][0]["maximum"],
    }


def test_the_example_in_the_docs_runs_on_the_standard_library_alone(shell):
    root = Path(__file__).parents[2]
    (example,) = re.findall(r"```python\n(.*?)```", (root / "docs" / "python.md").read_text(), re.DOTALL)
    shell.begin()
    done = shell.program(sys.executable, "-S", "-c", example, PYTHONPATH=str(root))
    task = shell.person.task(list(shell.person.items("/tasks"))[-1]["id"])
    first, second = task.items("/handoffs")
    assert done == (0, f"{first['text']}needs_review {second['url']}\n", "")


def test_the_reference_names_exactly_the_public_methods():
    page = (Path(__file__).parents[2] / "docs" / "python.md").read_text()
    parts = [part.partition("\n") for part in page.split("\n### ")[1:]]
    named = {heading: set(re.findall(r"`(\w+)\(", text)) for heading, _, text in parts}
    for heading, kind in (("A client's methods", Client), ("A task's methods", Task)):
        public = {name for name in dir(kind) if not name.startswith("_") and callable(getattr(kind, name))}
        assert named[heading] | named["Any other route"] == public
