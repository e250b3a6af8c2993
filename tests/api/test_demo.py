from collections import Counter

import pytest

from handoffs.config.demo import export, seeding, story
from handoffs.formats.documents import read_document
from handoffs.reads.verify import verify_all
from handoffs.rules.suggestions import suggest
from handoffs.writes import people
from tests.support.proposals import PROPOSALS, rendered


@pytest.fixture
def tasks(cast):
    """By title."""
    owner = people.ensure_owner("owner")
    seeding.create_once(owner)
    seeding.create_once(owner)
    listed = cast.lead.get("/tasks")["items"]
    assert sorted(task["title"] for task in listed) == [story.TITLE, export.TITLE]
    assert [verdict.problems for verdict in verify_all()] == [[], []]
    return {task["title"]: cast.on(task["id"]) for task in listed}


def test_the_export_is_a_stalled_task_whose_next_check_repeats_a_failure(tasks):
    lead = tasks[export.TITLE].lead
    (handoff,) = lead.get("/handoffs?latest=true")["items"]
    assert lead.get()["stall"]["signal"] == "plateau"
    assert (handoff["number"], handoff["status"]) == (3, "pending")
    assert [(f["code"], f["ref"]) for f in handoff["findings"]] == [("repeats_failed_attempt", "N2"), ("stalled", None)]


def test_confirming_the_message_about_the_oven_makes_its_result_stale(tasks):
    buyer = tasks[story.TITLE].buyer
    claims = buyer.get("/records?kind=claim")["items"]
    bases = Counter((claim["basis"], claim["status"]) for claim in claims)
    assert bases == {("stated", "current"): 9, ("calculated", "current"): 1, ("assumed", "current"): 1}
    assert buyer.verdicts() == {
        "Fictive Kitchens": ["met", "met"],
        "Madeup Ovens": ["met", "met"],
        "Pretend Catering": ["met", "failed"],
        "Sample Heatworks": ["met", "unconfirmed"],
    }
    waiting = [buyer.statuses(kind) for kind in ("result", "question", "request")]
    assert waiting == [{"X1": "current"}, {"Q1": "open"}, {"U1": "open"}]

    criteria = [(c["ref"], c["text"], c["rule"]) for c in buyer.get("/records?kind=criterion")["items"]]
    (prefilled,) = suggest(buyer.record("U1")["text"], criteria)
    revised = buyer.revise(replace=[vars(prefilled)], message="U1")

    assert prefilled.text == "It is installed by 1 Oct 2027."
    assert (revised["invalidated"], revised["eligible"]) == (["W2", "X1"], ["Fictive Kitchens"])


def test_no_runner_starts_on_a_demo_task_before_a_person_approves(cast, tasks):
    assert cast.agent.get("/tasks?ready=true")["items"] == []


def test_the_proposals_in_the_package_say_what_their_script_says():
    shipped = {name: read_document(name, data).text for name, data in story.proposals().items()}
    assert shipped == {name: read_document(name, rendered(name, one)).text for name, one in PROPOSALS.items()}
