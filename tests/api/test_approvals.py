"""What a buyer's approval covers. The table of actions is tested with the promises."""

from tests.support.pages import Visitor
from tests.support.trees import act

ALLOW = {"kind": "permission", "verb": "mail.*", "effect": "allow"}


def test_an_approval_covers_that_very_command(task):
    run = task.agent.start()
    act(run, command="mail sam")
    task.buyer.post("/actions/A1/approve")
    assert "| Command: mail sam" in run.line("A1")
    assert act(run, command="mail everybody").refusal == (409, "action_changed")
    assert act(run, command="mail sam")["go"] is True


def test_allowing_the_verb_ends_the_wait_and_taking_it_back_renews_it(task):
    run = task.agent.start()
    act(run)
    task.buyer.revise(add=[ALLOW])
    assert run.statuses("action") == {"A1": "approved"}
    task.buyer.revise(remove=["P1"])
    assert (run.statuses("action"), act(run).status) == ({"A1": "awaiting_approval"}, 202)
    task.buyer.revise(add=[ALLOW | {"effect": "forbid"}])
    assert run.statuses("action") == {"A1": "refused"}


def test_a_command_that_was_cut_short_is_unknown_at_once(cast):
    run = cast.new_task(allow=["mail.send"]).agent.start()
    act(run)
    assert run.post("/actions/A1/unknown", {"text": "Killed by signal 15."})["status"] == "unknown"
    assert run.post("/actions/A1/receipts", {"outcome": "failed", "text": "I think so."}).refusal == (
        409,
        "needs_evidence",
    )
    run.post("/actions/A1/receipts", {"outcome": "confirmed", "text": "Sent."})
    assert run.post("/actions/A1/unknown", {"text": "Or not."}).refusal == (409, "wrong_state")


def test_a_delayed_receipt_does_not_settle_the_next_attempt(cast):
    run = cast.new_task(allow=["mail.send"]).agent.start()
    first = {"outcome": "failed", "text": "It bounced.", "attempt": 1}
    act(run)
    run.post("/actions/A1/receipts", first)
    assert act(run).body == {"ref": "A1", "status": "issued", "go": True, "attempt": 2}

    assert (run.post("/actions/A1/receipts", first).refusal, act(run).refusal) == (
        (409, "wrong_state"),
        (409, "outcome_unknown"),
    )
    after_all = run.post("/actions/A1/receipts", first | {"outcome": "confirmed"})
    assert after_all.body == {"ref": "A1", "status": "confirmed", "problem": "Its receipts disagree."}


def test_a_declined_command_is_refused_in_other_words_too(task):
    run = task.agent.start()
    task.buyer.post(f"/actions/{act(run, command='mail bob')['ref']}/decline")
    assert act(run, key="j", text="Tell Bob.", command="mail bob").refusal == (403, "not_permitted")
    assert act(run, key="i", text="Tell Ann.", command="mail ann").status == 202


def test_the_buyer_is_warned_of_an_exact_repeat(task):
    run, bea = task.agent.start(), Visitor("bea")
    task.buyer.post(f"/actions/{act(run, command='mail bob')['ref']}/approve")
    act(run, command="mail bob")
    run.post("/actions/A1/receipts", {"outcome": "confirmed", "text": "Sent."})
    refs = [act(run, key=to, text=f"Tell {to}.", command=f"mail {to}")["ref"] for to in ("bob", "ann")]
    assert ["done already" in bea.read(f"/tasks/{task.id}/actions/{ref}/") for ref in refs] == [True, False]


def test_an_earlier_runs_word_does_not_fail_a_later_runs_attempt(cast):
    task = cast.new_task(allow=["mail.send"], review="never")
    first, bounced = task.agent.start(), {"outcome": "failed", "text": "It bounced."}
    act(first)
    first.post("/actions/A1/receipts", bounced)
    act(task.agent.start(takeover=True))
    assert first.post("/actions/A1/receipts", bounced).refusal == (409, "needs_evidence")
