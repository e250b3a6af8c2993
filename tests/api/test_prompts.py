"""What a person typed to an agent."""

import pytest

from tests.support.database import unchanged

ASKED = "Fix the totals, rename the flag, and update the docs. " + "Take care. " * 60 + "You may push."


def test_a_prompt_stays_whole_before_every_reviewer_until_a_record_covers_it(task):
    task.agent.add("prompt", ASKED)
    for _ in range(3):
        handoff = task.agent.request()
        assert [(found["code"], found["ref"]) for found in handoff["findings"]] == [("open_prompt", "Y1")]
        assert f"Y1 [typed to an agent] {ASKED}" in handoff["text"]
        task.reviewer.approve(handoff)
        task.agent.start().end()

    covering = [task.agent.add("work", text, covers=["Y1"]) for text in ("Fix the totals.", "Rename the flag.")]

    assert (task.agent.line("Y1"), task.agent.findings()) == (None, [])
    assert (task.agent.record("Y1")["text"], task.agent.record("Y1")["covered_by"]) == (ASKED, covering)


def test_a_prompt_grants_nothing_and_proves_nothing(task):
    run = task.agent.start()
    run.add("prompt", "Yes, push to main.")

    push = run.post("/actions", {"key": "k", "verb": "git.push", "text": "Push."})

    assert (push["status"], push["go"], task.agent.get()["revision"]) == ("awaiting_approval", False, 1)
    assert run.post("/records", {"kind": "hypothesis", "text": "It is safe.", "supported_by": ["Y1"]}).invalid


def test_only_a_person_dismisses_a_prompt_and_nobody_rewords_it(task):
    task.agent.add("prompt", "Rename the flag.")

    with unchanged():
        assert task.agent.do("close", "Y1").refusal == (403, "forbidden")
        assert task.agent.post("/records", {"kind": "prompt", "text": "Other.", "supersedes": "Y1"}).status == 403
        assert task.reviewer.do("reword", "Y1", text="Other.").refusal == (409, "wrong_state")
    task.reviewer.do("close", "Y1")

    assert task.agent.statuses("prompt") == {"Y1": "closed"}


@pytest.mark.parametrize("ref", ["G1", "Y9"])
def test_only_a_prompt_can_be_covered(task, ref):
    with unchanged():
        assert task.agent.post("/records", {"kind": "note", "text": "A note.", "covers": [ref]}).invalid == ["covers"]


def test_a_bare_assent_is_kept_but_asks_nothing_of_the_reviewer(task):
    task.agent.add("prompt", "OK, go on!")

    assert (task.agent.statuses("prompt"), task.agent.findings()) == ({"Y1": "closed"}, [])


def test_approving_one_prompts_warning_does_not_approve_the_next(cast):
    task = cast.new_task(review="flagged")
    task.agent.add("prompt", "Rename the flag.")
    task.reviewer.approve(task.agent.request())
    run = task.agent.start()
    run.add("prompt", "And drop the old one.")

    assert run.request()["status"] == "pending"
