"""The timely work gets done by real workers, with no request to prompt it."""

from datetime import datetime

import pytest

from handoffs.writes.change import SETTLE
from tests.processes.wire import admin_of
from tests.support.server import running_server
from tests.support.services import eventually

DECISIONS = ["Keep the columns.", "Keep the order.", "Keep the encoding."]


@pytest.fixture(scope="module", params=["embedded", "team"])
def admin(request, tmp_path_factory):
    with running_server(tmp_path_factory.mktemp("jobs"), team=request.param == "team") as server:
        yield admin_of(server)


def task_changed_quickly(admin):
    """None if a busy machine spread the changes out."""
    task = admin.new_task()
    task.post("/handoffs")
    for text in DECISIONS:
        task.add("decision", text)
    first, *_, last = (datetime.fromisoformat(event["at"]) for event in task.events("records_added")[-3:])
    return task if last - first < SETTLE else None


def test_quick_changes_give_one_new_handoff(admin):
    task = eventually(lambda: task_changed_quickly(admin))

    # By the time that a later deadline has been dealt with, every job of the task has had its turn.
    later = admin.new_task()
    later.add("observation", "The service is up.", recheck="2s")
    eventually(lambda: later.events("record_changed") and len(task.events("handoff_frozen")) > 1)

    assert task.handoff_statuses() == ["stale", "pending"]
    assert [text for text in DECISIONS if text not in task.get("/handoffs/2")["text"]] == []


def test_what_is_overdue_is_stored_as_such(admin):
    task = admin.new_task()
    # One write, since every write settles what is overdue.
    observation, unanswered, defaulted, _ = task.post(
        "/records",
        [
            {"kind": "observation", "text": "The service is up.", "recheck": "1s"},
            {"kind": "question", "text": "Which month?", "deadline": "1s"},
            {"kind": "question", "text": "Credit notes too?", "deadline": "1s", "default": "No."},
            {"kind": "observation", "text": "The sample has 24 rows."},
        ],
    )["refs"]

    stored = eventually(lambda: task.events("record_changed"))

    assert [(event["actor"], event["data"]["ref"], event["data"]["set"]["status"]) for event in stored] == [
        ("Handoffs", observation, "expired"),
        ("Handoffs", unanswered, "expired"),
        ("Handoffs", defaulted, "defaulted"),
    ]
