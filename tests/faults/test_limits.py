"""A real server, under a cap on its memory, refuses input past each limit by name and without reading it all."""

import gzip
import io
import json
import re
import select
import socket
import zipfile
from contextlib import suppress
from http.client import HTTPResponse
from pathlib import Path

import pytest

from tests.faults.length import LENGTH
from tests.processes.wire import RemoteSpeaker
from tests.support import services
from tests.support.server import HANDOFFS, running_server
from tests.support.trees import complete, delegate

MB = 1_000_000
# The cap counts the threads' stacks, which are mostly never touched.
CAP, MOST_RESIDENT = 800 * MB, 320 * MB
ENDLESS = 10_000 * MB
# What the server discards so that a client which sends before it reads sees the refusal, and what it reads ahead.
DISCARDED, BUFFERED = 64 * MB, 16 * MB
NOTE = {"kind": "note", "text": "A."}


@pytest.fixture(scope="module")
def capped(tmp_path_factory):
    script = tmp_path_factory.mktemp("limits") / "handoffs"
    script.write_text(f'#!/bin/sh\nexec {services.program("prlimit")} --data={CAP} "{HANDOFFS}" "$@"\n')
    script.chmod(0o700)
    with running_server(script.parent, team=False, executable=str(script)) as server:
        server.admin, server.agent = (RemoteSpeaker(server.token(r), port=server.port) for r in ("admin", "agent"))
        yield server


@pytest.fixture
def run(capped, request):
    """Afterwards, the server must have stayed small and well."""
    parent = capped.processes["serve"].pid
    worker = Path("/proc", Path(f"/proc/{parent}/task/{parent}/children").read_text().split()[-1])
    assert re.search(rf"Max data size +{CAP}", (worker / "limits").read_text())
    (worker / "clear_refs").write_text("5")
    yield (run := capped.agent.on(capped.admin.new_task().get()["id"]).start())
    peak = 1024 * int(re.search(r"VmHWM:\s+(\d+)", (worker / "status").read_text())[1])
    print(f"Peak {peak // MB} MB")
    assert (peak < getattr(request, "param", MOST_RESIDENT), run.get().status, "Traceback" in capped.log()) == (
        True,
        200,
        False,
    )


def queued_in_the_kernel(ends):
    """Sent but not yet read, which can be tens of megabytes. None once either end has closed."""
    ours, theirs = (f"0100007F:{port:04X}" for port in ends)
    rows = (line.split() for line in Path("/proc/net/tcp").read_text().splitlines())
    queues = {(row[1], row[2]): row[4].split(":") for row in rows if row[3] == "01"}
    if (ours, theirs) in queues and (theirs, ours) in queues:
        return int(queues[ours, theirs][0], 16) + int(queues[theirs, ours][1], 16)
    return None


def send_endlessly(speaker, request_line, media, chunked):
    """Gives the status, the reply, and how many bytes the server had read when it answered."""
    framing = "Transfer-Encoding: chunked" if chunked else f"Content-Length: {ENDLESS}"
    headers = ["Host: localhost", f"Authorization: Bearer {speaker.token}", f"Content-Type: {media}", framing]
    piece, sent, read = b"%x\r\n%s\r\n" % (MB, b" " * MB) if chunked else b" " * MB, 0, 0
    with socket.create_connection(("127.0.0.1", speaker.port), timeout=60) as connection:
        connection.sendall("\r\n".join([f"{request_line} HTTP/1.1", *headers, "", ""]).encode())
        ends = connection.getsockname()[1], speaker.port
        with suppress(ConnectionError):
            while sent < CAP and not select.select([connection], [connection], [], 60)[0]:
                sent += connection.send(piece[sent % len(piece) :])
                if (queued := queued_in_the_kernel(ends)) is not None:
                    read = sent - queued
        with HTTPResponse(connection) as response:
            response.begin()
            return response.status, response.read().decode(), read


@pytest.mark.parametrize("chunked", [False, True], ids=["declared", "chunked"])
@pytest.mark.parametrize(("method", "path", "limit"), [("POST", "/records", 5), ("PUT", "/sources/a.txt", 50)])
def test_an_endless_body_is_cut_off(run, method, path, limit, chunked):
    status, reply, read = send_endlessly(run, f"{method} /api/v1{run.prefix}{path}", "application/json", chunked)

    assert (status, json.loads(reply)["code"], f"limited to {limit} MB" in reply) == (413, "too_large", True)
    assert read < BUFFERED + (limit * MB + DISCARDED if chunked else 0)
    assert read > limit * MB or not chunked, "The count misses what the server must have read."


def test_an_endless_upload_to_a_page_is_cut_off(run):
    status, page, read = send_endlessly(run, "POST /tasks/new/", "multipart/form-data; boundary=b", chunked=False)

    assert (status, "A transcript is limited to 500 MB" in page, read < BUFFERED) == (413, True, True)


def _many(item, count):
    return b"[" + b",".join([item] * count) + b"]"


def _keys(count):
    return {f"{number:x}": 0 for number in range(count)}


_CHECK = {"kind": "check", "command": "c", "exit_code": 0}
_DELEGATION = {"to": "t", "text": "t", "deadline": "1h"}
PAST_A_LIMIT = {
    "nesting": ("/records", lambda: b"[" * 51 + b"]" * 51, "limited to 50 levels"),
    "nesting all the way": ("/records", lambda: b"[" * 5 * MB, "limited to 50 levels"),
    "text": ("/records", lambda: NOTE | {"text": "x" * 20_001}, "20,000 characters"),
    "text all the way": ("/records", lambda: NOTE | {"text": "key=x " * 800_000}, "20,000 characters"),
    "output": ("/records", lambda: _CHECK | {"output": "x" * 200_001}, "200,000 characters"),
    "patch": ("/handoffs", lambda: {"workspace": {"patch": "x" * 2_000_001}}, "2,000,000 characters"),
    "snapshot": ("/snapshots", lambda: {"text": "é" * 500_001}, "limited to 1 MB"),
    "ask": ("/delegations", lambda: _DELEGATION | {"ask": {"a": "x" * 1_100_000}}, "The limit is 1 MB"),
    "records": ("/records", lambda: [NOTE] * 1001, "1,000 items"),
    "steps": ("/steps", lambda: [{"tool": "t"}] * 1001, "1,000 items"),
    "delegations": ("/delegations", lambda: [_DELEGATION] * 1001, "1,000 items"),
    "import": ("/imports", lambda: {"name": "n", "records": [NOTE] * 5001}, "5,000 items"),
    "items all the way": ("/records", lambda: _many(b"{}", 1_600_000), "1,000 items"),
    "fields all the way": ("/records", lambda: NOTE | _keys(400_000), "no such field"),
    "entries all the way": ("/handoffs", lambda: {"workspace": {"files": _keys(400_000)}}, "workspace.files"),
    "faults all the way": ("/records", lambda: [NOTE | {"depends_on": [0] * 1000}] * 1000, "0.depends_on.0"),
    "faults in every item": ("/records", lambda: [NOTE | _keys(400)] * 1000, "no such field"),
    "compressed": ("/records", lambda: gzip.compress(b" " * 20 * MB, 1), "not valid JSON"),
}


@pytest.mark.parametrize("what", PAST_A_LIMIT)
def test_a_body_past_a_limit_is_refused_by_name_and_nothing_is_saved(run, what):
    path, make, named = PAST_A_LIMIT[what]
    body, events = make(), run.get("/events")["items"]

    response = run.send("POST", path, body if isinstance(body, bytes) else json.dumps(body).encode())

    assert (response.status in (413, 422), len(response.content) < 10_000) == (True, True)
    assert named in json.loads(response.content)["detail"]
    assert run.get("/events")["items"] == events


def test_a_step_is_clipped_and_a_list_is_bounded(run):
    run.step(output="x " * 2 * MB)

    assert len(run.get("/steps/1.1")["output"]) <= 20_000
    assert "1000" in run.get("/records?limit=1001").body["detail"]


def test_delegations_go_ten_deep_and_a_result_is_bounded(run):
    for _ in range(10):
        run = run.in_run("").on(delegate(run)["task"]).start()

    assert "at most 10 deep" in delegate(run).body["detail"]
    assert "The limit is 1 MB" in complete(run, result={"a": "x" * 1_100_000}).body["detail"]


def test_a_project_holds_a_hundred_standing_rules(capped):
    rules = [capped.admin.post("/project/rules", {"kind": "decision", "text": f"Rule {n}."}) for n in range(101)]
    for rule in rules[:100]:
        capped.admin.call("DELETE", f"/project/rules/{rule['id']}")

    assert (rules[100].status, "limited to 100 standing rules" in rules[100].body["detail"]) == (413, True)


def test_a_document_nested_without_end_is_read_as_plain_text(run):
    assert run.record(run.upload("a.json", b"[" * 99_000)["ref"])["format"] == "text"


_LONG_TEXT = 50 * MB if LENGTH > 1 else 6 * MB


def _archive_that_unpacks_to(megabytes):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("_rels/.rels", "<Relationships/>")
        with archive.open("word/document.xml", "w") as member:
            member.writelines(bytes(MB) for _ in range(megabytes))
    return packed.getvalue()


@pytest.mark.parametrize("run", [MOST_RESIDENT + 3 * _LONG_TEXT], indirect=True, ids=[""])
@pytest.mark.parametrize(
    ("name", "make", "named"),
    [
        ("a.docx", lambda: _archive_that_unpacks_to(220), "unpacks to more than 200 MB"),
        ("a.txt", lambda: b"word " * (_LONG_TEXT // 5), "5,000,000 characters"),
    ],
    ids=["unpacks hugely", "too much text"],
)
def test_a_document_that_is_too_much_to_read_is_kept_unread(run, name, make, named):
    kept = run.upload(name, make())

    assert (kept["status"], named in kept["problem"]) == ("missing_source", True), kept.body
