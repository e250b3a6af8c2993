"""What an agent may not do to a record that a person wrote, pinned, answered or judged."""

import pytest

from tests.support.database import unchanged


def written(task):
    return task.buyer.add("decision", "Use the sample.")


def pinned(task):
    return task.reviewer.do("pin", task.agent.add("decision", "Use the sample."))["ref"]


def answered(task):
    return task.buyer.do("answer", task.agent.add("question", "Credit notes?"), text="No.")["ref"]


def judged(task):
    return task.reviewer.do("refute", task.agent.add("hypothesis", "The upgrade."))["ref"]


def proposed(task):
    return task.lead.add("constraint", "No new dependencies.")


def confirmed(task):
    task.reviewer.revise(confirm=[task.agent.add("constraint", "No new dependencies.")])
    return "C1"


@pytest.mark.parametrize("make", [written, pinned, answered, judged, proposed, confirmed])
def test_neither_an_agent_nor_an_imported_file_can_close_or_supersede_it(task, make):
    ref = make(task)
    replacement = {"kind": "note", "text": "Never mind.", "supersedes": ref}

    with unchanged():
        attempts = [
            task.agent.do("close", ref),
            task.agent.post("/records", replacement),
            task.agent.do("reword", ref, text="Never mind."),
            task.agent.do("reclassify", ref, kind="note"),
            task.agent.do("unpin", ref),
            task.buyer.post("/imports", {"name": "n.md", "records": [replacement]}),
        ]

    assert [attempt.refusal for attempt in attempts] == [(403, "forbidden")] * 6


def test_an_agent_cannot_overturn_a_persons_verdict(task):
    assert task.agent.do("confirm", judged(task), evidence=[task.agent.check(0)]).refusal == (403, "forbidden")


@pytest.mark.parametrize("kind", ["work", "next_check"])
def test_an_agent_marks_a_persons_request_done_only_with_evidence(task, kind):
    ref = task.reviewer.add(kind, "Run the test.")

    assert task.agent.do("done", ref).refusal == (409, "needs_evidence")
    assert task.agent.do("done", ref, evidence=[task.agent.check(0)]).body == {"ref": ref, "status": "done"}


def test_an_agent_cannot_lift_or_reword_a_wait_that_a_person_set(task):
    task.buyer.add("work", "Release it.", waiting_on="Legal.")

    assert {task.agent.do("progress", "W1", waiting_on=wait).refusal for wait in ("", "CI")} == {(403, "forbidden")}
    task.agent.do("progress", "W1", last_step="Built it.")
    assert task.agent.line("W1") == (
        "W1 [blocked; progress by agent; by bea] Release it. | Last step: Built it. | Waiting on: Legal."
    )
    assert task.reviewer.do("progress", "W1")["status"] == "open"


def test_an_agent_may_recheck_a_persons_observation_but_not_make_it_expire(task):
    task.buyer.add("observation", "The service is up.")

    assert task.agent.do("recheck", "O1", recheck="0s").refusal == (403, "forbidden")
    assert task.agent.do("recheck", "O1")["status"] == "current"


def test_an_agents_check_stands_beside_a_persons_check_of_the_same_command(task):
    task.reviewer.check(1)
    task.agent.check(0)

    assert task.agent.statuses("check") == {"K1": "current", "K2": "current"}


def test_an_agent_cannot_drop_what_a_person_has_refiled(task):
    task.agent.add("note", "Never commit to main.")
    task.reviewer.do("reclassify", "M1", kind="constraint")

    assert task.agent.do("close", "C1").refusal == (403, "forbidden")
