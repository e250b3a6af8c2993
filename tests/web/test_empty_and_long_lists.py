"""An empty page says what will appear, and a long list does not bury what follows it."""

import re
from dataclasses import replace

import pytest

from handoffs.rules.access import Role
from handoffs.writes import provisioning
from tests.support.trees import act


def folded(page, summary):
    return re.search(rf"<summary[^>]*>{summary}</summary>(.*?)</details>", page, re.DOTALL)[1]


@pytest.mark.parametrize(
    ("noun", "path", "add"),
    [
        ("request", "requirements/", lambda task, text: task.buyer.post("/messages", {"text": f"Change {text}"})),
        ("proposal", "requirements/", lambda task, text: task.agent.add("constraint", text)),
        ("question", "", lambda task, text: task.agent.add("question", text, recommendation="r", deadline="1d")),
        ("action", "", lambda task, text: act(task.agent, key=text[-1], text=text, target=text)["ref"]),
    ],
)
def test_of_what_waits_five_are_shown_and_the_rest_are_folded(bea, task, noun, path, add):
    task = replace(task, agent=task.agent.start())
    task.agent.result()
    for number in range(7):
        add(task, f"item {number}")

    page = bea.get(f"/tasks/{task.id}/{path}").text

    assert len(set(re.findall(r"item \d", page))) == 7
    assert len(set(re.findall(r"item \d", folded(page, f"2 more {noun}s")))) == 2


def test_many_projects_are_folded_and_one_without_rules_is_not_listed(ada, cast):
    cast.admin.post("/project/rules", {"kind": "constraint", "text": "No gas."})
    for name in ("north", "south", "west"):
        provisioning.ensure_member("ada", provisioning.ensure_project(name), Role.ADMIN)

    new_task = ada.get("/tasks/new/").text

    assert "No gas." in folded(new_task, "In default: 1 rule")
    assert "In north" not in new_task
    assert folded(ada.get("/runs/").text, "Figures and stall settings of 4 projects").count("<li") == 4


def test_an_empty_list_of_tasks_says_how_to_get_one(bea, rita, cast):
    assert "Create the first" in bea.read("/tasks/")
    assert "A buyer or an agent creates one." in rita.read("/tasks/")

    cast.new_task().buyer.post("/stop")

    assert "No task is active. Show all tasks" in bea.read("/tasks/")


def test_a_handoff_that_left_nothing_out_asks_for_no_pruning(rita, task):
    page = rita.read(f"/tasks/{task.id}/handoffs/{task.agent.request()['number']}/?tab=left-out")

    assert "every record fits in 2,000 tokens" in page
    assert "Pin a record" not in page


def test_a_task_says_what_will_appear_until_a_run_starts(bea, task):
    assert "Once a run starts" in bea.read(f"/tasks/{task.id}/")

    task.agent.start()

    assert "Once a run starts" not in bea.read(f"/tasks/{task.id}/")
