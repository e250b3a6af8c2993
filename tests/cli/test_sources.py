import json

import pytest

from handoffs.client import Client, Problem, limits
from tests.cli.test_client import faulty_proxy
from tests.support import documents


@pytest.mark.parametrize("name", ["Q3 offer.txt", "offers/a/b.txt", "100% %2F %41.txt", "Büro 価格 ?#&+;.txt"])
def test_the_client_keeps_a_name_and_its_bytes(shell, name):
    task, data = shell.begin(), b"\xef\xbb\xbfOne\r\n"
    assert [task.upload(name, data), task.upload(name, b"{}")] == [
        {"ref": "S1", "version": 1},
        {"ref": "S2", "version": 2},
    ]
    assert ([source["text"] for source in task.sources()], task.download(name)) == ([name], b"{}")
    assert (task.withdraw(name), task.download(name, 1)) == ({"ref": "S2", "status": "withdrawn"}, data)
    with pytest.raises(Problem, match="was withdrawn"):
        task.download(name)


def test_another_programs_page_does_not_pass_for_a_document(shell):
    task = shell.begin()
    with faulty_proxy(shell.url, [b"HTTP/1.0 200 OK\r\n\r\n<html>"]) as url, pytest.raises(Problem) as raised:
        Client(url, shell.agent.token).task(task.id).download("offer.pdf")
    assert raised.value.code == "bad_reply"


def test_every_file_is_checked_before_any_is_sent(shell):
    task = shell.begin()
    shell.write("a.txt", "One."), shell.write("old/a.txt", "Two.")
    with shell.write("huge.pdf", "").open("wb") as huge:
        huge.truncate(limits.MAX_SOURCE + 1)
    usage = ". See `handoffs upload --help`."
    cases = {
        "huge.pdf": (1, "huge.pdf is over 50 MB, the limit for a document. Split it, or shrink it."),
        "gone.pdf": (1, "gone.pdf cannot be read: No such file or directory."),
        "old": (1, "old cannot be read: It is a folder."),
        "old/a.txt": (2, f"a.txt and old/a.txt would both be a.txt. Upload one of them with --name{usage}"),
        "old/a.txt --name b": (2, f"--name goes with one file{usage}"),
    }
    for words, (status, message) in cases.items():
        assert shell("upload", "a.txt", *words.split()) == (status, "", f"handoffs: {message}\n")
    with pytest.raises(Problem, match="over 50 MB"):
        Client("no address", "t").task("t").upload("huge.pdf", bytes(limits.MAX_SOURCE + 1))
    assert task.sources() == []


def test_an_upload_that_fails_part_way_says_what_was_sent(shell):
    shell.begin()
    shell.write("a.txt", "One."), shell.write("empty.txt", "")
    done = shell("upload", "a.txt", "empty.txt", "--json")
    problem = json.loads(done.out)
    assert (done.status, problem["detail"]) == (2, "empty.txt: body: This file is empty.")
    assert problem["uploaded"] == [{"name": "a.txt", "ref": "S1", "version": 1}]


def test_a_document_from_upload_to_withdrawal(shell):
    shell.begin()
    first = shell.write("in/Büro.pdf", documents.pdf("Price: €900.", "[page 3]")).read_bytes()
    shell.write("bad.pdf", b"%PDF-1.4"), shell.write("new.txt", "Price: €950.\x1b[2J")
    damaged = "The file is damaged or incomplete. Download or save it again, or ask for a new copy."

    uploaded = shell("upload", "in/Büro.pdf", "bad.pdf")
    assert uploaded == (0, "S1  Büro.pdf, version 1\nS2  bad.pdf, version 1\n", f"bad.pdf: {damaged}\n")
    assert shell.ok("source", "Bu\u0308ro.pdf") == "[page 1]\n  Price: €900.\n[page 2]\n  [page 3]"
    assert shell("source", "bad.pdf") == (1, "", f"handoffs: bad.pdf has no text. {damaged}\n")
    assert shell.ok("upload", "new.txt", "--name", "Büro.pdf") == "S3  Büro.pdf, version 2"
    assert shell.ok("source", "Büro.pdf").splitlines()[-1] == r"  Price: €950.\u001b[2J"

    assert shell.ok("withdraw", "Büro.pdf") == "Büro.pdf is withdrawn. Claims that cite it no longer count."
    assert shell.ok("sources").splitlines() == [
        f"S2  bad.pdf   version 1  missing_source  {damaged}",
        "S3  Büro.pdf  version 2  withdrawn",
    ]
    advice = "Do not rely on it; --version 2 shows what it said."
    assert shell("source", "Büro.pdf") == (1, "", f"handoffs: 'Büro.pdf' was withdrawn. {advice}\n")
    assert shell.json("source", "Büro.pdf", "--version", "1", "--output", "copy") == {
        "path": "copy",
        "size": len(first),
    }
    assert (shell.folder / "copy").read_bytes() == first
