import hashlib

from tests.cli.shell import runs_of


def test_the_handover_is_exact_in_any_locale(shell):
    task = shell.begin("Der Export enthält 行 und 🙂.", roles=["main", "web"])
    task.add("note", "For one role.", roles=["web"])
    ascii_only = {"LC_ALL": "C", "PYTHONIOENCODING": "ascii", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    printed = shell("handover", **ascii_only).out
    assert hashlib.sha256(printed.encode()).hexdigest() == task.handover()["digest"]
    assert shell("handover", "--role", "web") == (0, task.handover("web")["text"], "")
    assert shell.json("handover") == task.handover()


def test_request_saves_the_changes_and_prints_the_findings(shell):
    commit = shell.commit(a="1\n")
    task = shell.begin()
    shell.agent.task(task.id).add("hypothesis", "A guess.")
    shell.write("new", "2\n")

    done = shell("request", "--reason", "Context is full.")

    handoff = task.get("/handoffs/1")
    summary = (
        f"Handoff 1 is pending.\n  warning untested_hypothesis: {handoff['findings'][0]['text']}\n{handoff['url']}\n"
    )
    assert done == (0, summary, "")
    assert (handoff["reason"], handoff["workspace"]["commit"]) == ("Context is full.", commit)
    assert shell("show", "1").out == f"{summary}\n{handoff['text']}"
    shell.git("clean", "-fq")
    shell.git("apply", stdin=shell("show", "1", "--patch").out.encode())
    assert (shell.folder / "new").read_text() == "2\n"


def test_a_blocker_is_status_3_and_leaves_the_run_live(shell):
    task = shell.begin()
    shell.ok("start")
    task.patch("", {"handover_tokens": 5})
    done = shell("request")
    assert (done.status, done.out.partition(":")[0]) == (3, "Handoff 2 is pending.\n  blocker essentials_over_budget")
    assert (shell("handover").status, runs_of(task)) == (3, [("live", "")])


def test_only_a_person_approves_or_sends_back(shell):
    task = shell.begin()
    shell.ok("request")
    assert [shell(*words).status for words in (["approve", "1"], ["send-back", "1", "No."])] == [3, 3]
    shell.env |= shell.as_person
    assert shell("approve", "1", "--digest", "0" * 64).status == 3
    assert shell.ok("approve", "1") == "Handoff 1 is approved."
    assert shell.json("send-back", "1", "Cite the sample.") == {"status": "sent_back"}
    assert task.get("/handoffs/1")["comment"] == "Cite the sample."
