"""`export`, `verify FILE` and `figures`, as processes."""

import gzip
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest

from handoffs.formats.exports.writing import opening

# Fails if anything of the server's is imported.
_WITHOUT_DJANGO = """
import sys
sys.modules.update(dict.fromkeys(["django", "pydantic", "celery"]))
from handoffs.cli.main import main
sys.exit(main())
"""


@pytest.fixture
def task(shell):
    task = shell.begin()
    task.upload("offer.txt", b"The price is 40 EUR.\n" * 40_000)
    return task


def test_an_export_verifies_offline_against_its_saved_head_and_a_changed_one_does_not(shell, task):
    said = shell.ok("export", "--output", "first.jsonl.gz", "--save-head", "first.head", **shell.as_person)
    head = task.get("/head")["head"]
    task.add("note", "Later.")
    later = shell.write("later.jsonl", shell.ok("export", **shell.as_person)).read_bytes()
    shell.write("notes.txt", f"Kept on Monday: {head.upper()}.\r\n".encode("utf-16"))
    shell.write("changed.jsonl", later.replace(b'"text":"Later."', b'"text":"Never."'))
    offline = shell.program(sys.executable, "-c", _WITHOUT_DJANGO, "verify", "later.jsonl", "--head", "notes.txt")
    changed = shell("verify", "changed.jsonl")
    first = gzip.decompress((shell.folder / "first.jsonl.gz").read_bytes())
    cut = shell("verify", "-", "--head", task.get("/head")["head"], stdin=first)

    assert said.splitlines() == ["Saved first.jsonl.gz: 1 task and 3 events.", f"Chain head: {head}"]
    assert (shell.folder / "first.head").read_text() == f"{head}\n"
    assert (offline.status, offline.out.splitlines()) == (
        0,
        [
            "Checked 1 task and 4 events: all intact.",
            f"It holds the saved head of {task.id}, event 3, and 1 event after it.",
        ],
    )
    assert (changed.status, changed.out) == (1, "Line 10: Record M1 differs from the ledger.\nThe export is broken.\n")
    assert (cut.status, "its end is cut off" in cut.out) == (1, True)
    assert shell.json("verify", "first.jsonl.gz", "--head", "first.head")["matched"] == [head]
    assert not (shell.scratch / "no-data").exists()


def test_a_refused_export_leaves_the_earlier_file(shell, task):
    kept = shell.write("kept.jsonl", "An earlier export.")

    refused = shell("export", "--output", "kept.jsonl")

    assert (refused.status, kept.read_text()) == (3, "An earlier export.")
    assert "Only the lead or admin role can export" in refused.err
    assert "Ask someone who holds it, or use a token that does." in refused.err


def test_a_reply_that_breaks_off_replaces_nothing(lone_shell):
    class BreakingOff(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Disposition", "attachment")
            self.end_headers()
            self.wfile.write(opening("export-1"))

    kept = lone_shell.write("kept.jsonl", "An earlier export.")
    with HTTPServer(("127.0.0.1", 0), BreakingOff) as server:
        Thread(target=server.handle_request, daemon=True).start()
        link = {"HANDOFFS_URL": f"http://127.0.0.1:{server.server_port}", "HANDOFFS_TOKEN": "t"}
        done = lone_shell("export", "--task", "export-1", "--output", "kept.jsonl", **link)

    assert (done.status, "broke off" in done.err, kept.read_text()) == (1, True, "An earlier export.")


@pytest.mark.parametrize(
    ("words", "status", "cause"),
    [
        (["absent.jsonl"], 1, "absent.jsonl cannot be read: No such file or directory."),
        (["."], 1, ". cannot be read: Is a directory."),
        (["a.txt", "--head", ""], 2, "is neither a file nor a chain head"),
        (["a.txt", "--head", "a.txt"], 2, "a.txt holds no chain head"),
        (["--head", "a" * 64], 2, "go with a FILE"),
    ],
)
def test_verify_says_what_is_wrong_with_its_arguments(lone_shell, words, status, cause):
    lone_shell.write("a.txt", "Hello.")

    done = lone_shell("verify", *words)

    assert (done.status, cause in done.err) == (status, True), done


def test_figures_are_printed_with_their_definitions_and_their_items(shell):
    task = shell.begin()
    handoff = task.request_handoff()
    task.post("/handoffs/1/approve", {"digest": handoff["digest"]})

    printed = shell.ok("figures", "--since", "7d")

    assert "A person decided on 1 handoff, which had waited" in printed
    assert "  From when a handoff was frozen" in printed
    assert f"{task.id}  ada approved handoff 1 after" in shell.ok("figures", "--items", "waiting")
