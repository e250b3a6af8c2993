import pytest

from tests.support.database import unchanged
from tests.support.suppliers import CRITERIA, move_deadline, read_offers


def say(speaker, text):
    return speaker.post("/messages", {"text": text})


def test_a_status_question_is_answered_from_the_records_and_changes_nothing(cast):
    task = cast.new_task(criteria=CRITERIA, budget={"steps": 40})
    read_offers(task)
    run = task.agent.start()
    run.add("work", "Rank.")
    run.add("question", "Is delivery extra?")
    run.result(text="Alder is cheapest.")
    task.buyer.withdraw("Birch.txt")

    with unchanged():
        reply = say(task.lead, "How is it going?")

    assert (reply.status, reply["intent"]) == (201, "status")
    assert reply["reply"] == (
        "The task is active at revision 1, and an agent is at work. The result: “Alder is cheapest.” "
        "Meeting every rule: Alder (1 of 2). Work items done: 0 of 1. Withdrawn or unreadable: Birch.txt. "
        "Questions for the buyer: 1. Budget left: 40 steps."
    )


def test_a_plain_stop_from_a_person_stops_the_task(task):
    run = task.agent.start()
    with unchanged():
        assert say(task.agent, "Stop.").refusal == (403, "forbidden")

    assert say(task.lead, "Please stop.").body == {
        "intent": "stop",
        "reply": "The task is stopped. A buyer can resume it.",
    }
    assert (task.lead.get()["state"], run.step()["reason"]) == ("stopped", "task_stopped")
    assert say(task.lead, "Stop!")["reply"] == "The task was already stopped."


@pytest.mark.parametrize("text", ["don't stop", "stop using supplier B", "how is it going? also, make it cheaper"])
def test_anything_doubtful_waits_for_a_person(task, text):
    replies = [say(task.buyer, text) for _ in range(2)]

    assert replies[0] == replies[1]
    assert replies[0]["intent"] in ("change", "unclear")
    assert [task.lead.get()[key] for key in ("state", "revision")] == ["active", 1]
    assert task.agent.sections()["Asked for, not in force"] == ["U1"]
    assert task.agent.do("close", "U1").refusal == (403, "forbidden")
    assert task.lead.do("close", "U1")["status"] == "closed"


def test_a_change_is_not_in_force_until_a_revision_answers_it(cast):
    task = cast.new_task(criteria=CRITERIA)
    reply = say(task.buyer, "Move the deadline to 15 September.")

    assert (reply["intent"], reply["url"]) == (
        "change",
        f"http://testserver/tasks/{task.id}/requirements/edit/?message=U1",
    )
    assert task.agent.line("U1") == (
        "U1 [a message; the requirements stand until a revision changes them; by bea] "
        "Move the deadline to 15 September."
    )
    assert move_deadline(task, message="R2").invalid == ["message"]

    move_deadline(task, message="U1")
    assert (task.agent.line("U1"), task.agent.statuses("request")) == (None, {"U1": "closed"})
    assert move_deadline(task, ref="R3", message="U1").refusal == (409, "wrong_state")
