import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from handoffs.models import Project, Task
from handoffs.web import record_acts, task_acts
from tests.support.pages import Visitor, words
from tests.web.buying import CRITERIA, editor, form_on, save

NOTE = "Goal: Café totals add up.\r\nConstraints: Keep the columns.\r\nNext check: Read the sample.\r\n"


def new_task(visitor, **data):
    return visitor.do("/tasks/new/", project=Project.objects.get(name="default").pk, **data)


def upload(visitor, content, name="HANDOFF.md"):
    return new_task(visitor, note=SimpleUploadedFile(name, content), **{"import": "1"})


def test_a_buyer_creates_a_task_as_they_would_type_it(bea, cast):
    for _ in range(2):
        response = new_task(
            bea,
            goal=" All rows. ",
            criteria="1. 24 rows\r\n\r\n2. No doubles",
            constraints="- Keep the columns.",
            command="pytest",
            allow="git.push, report.*",
            forbid="db.write",
            steps="2,000",
            form_key="the same",
        )

    task = Task.objects.get()
    assert "Ready for its first run" in words(response)
    assert cast.on(task.key).agent.handover().splitlines()[1:-2] == [
        "Goal",
        "G1 All rows.",
        "Criteria",
        "R1 24 rows",
        "R2 No doubles",
        "Agreed check: pytest",
        "Constraints",
        "C1 Keep the columns.",
        "Permissions",
        "P1 Allowed: git.push",
        "P2 Allowed: report.*",
        "P3 Forbidden: db.write",
        "Any other action outside the workspace needs a person's approval.",
        "Budget: 2,000 steps for the whole task.",
    ]


@pytest.mark.parametrize(
    ("data", "field"),
    [({"goal": ""}, "goal"), ({"steps": "-1"}, "steps"), ({"steps": "1.5"}, "steps"), ({"allow": "a;b"}, "allow")],
)
def test_a_bad_field_is_named_and_no_task_is_made(bea, data, field):
    response = new_task(bea, **{"goal": "All rows.", **data})

    assert (response.status_code, list(response.context["form"].errors), Task.objects.count()) == (422, [field], 0)


def test_a_reviewer_is_told_who_can_create_a_task(rita):
    response = rita.get("/tasks/new/")

    assert (response.status_code, "Only a buyer or an admin" in words(response)) == (403, True)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_an_uploaded_note_becomes_a_handoff_whose_rules_are_proposals(bea, encoding):
    text = words(upload(bea, NOTE.encode(encoding)))

    assert (
        "Café totals add up. Imported from HANDOFF.md. The note lacks: evidence, failed attempts, running jobs." in text
    )
    assert "No person has confirmed G1, C1." in text


@pytest.mark.parametrize(
    ("content", "cause"), [(b"", "empty"), (b"%PDF-1.7\n\x00\x01", "PDF"), (b"a " * 10**6, "1 MB")], ids=range(3)
)
def test_an_unreadable_upload_names_the_cause(bea, content, cause):
    response = upload(bea, content)

    assert cause in response.context["import_form"].errors["note"][0]
    assert Task.objects.count() == 0


def test_the_list_filters_by_state_and_words(rita, stalled, cast):
    cast.new_task("Paint the fence.").buyer.post("/stop")

    def titles(query):
        return [task.title for task in rita.get(f"/tasks/{query}").context["page"]]

    assert titles("") == ["The export holds every row."]
    assert titles("?state=stopped") == titles("?state=all&q=FENCE+paint") == ["Paint the fence."]
    assert "No task here has “100%” in its title." in rita.read("/tasks/?state=all&q=100%25&page=x")


def test_a_task_is_stopped_resumed_and_finished_from_its_page(bea, task):
    run = task.agent.start()
    act = f"/tasks/{task.id}/do"

    assert "This task is stopped" in words(bea.do(f"{act}/stop/", reason="Wrong branch."))
    assert run.post("/records", {"kind": "note", "text": "Late."}).refusal == (409, "task_stopped")
    assert "The task is active again." in words(bea.do(f"{act}/resume/"))
    assert "This task is finished" in words(bea.do(f"{act}/finish/"))
    assert "bea stopped the task: Wrong branch." in bea.read(f"/tasks/{task.id}/?tab=history")


def test_the_budget_and_settings_are_changed_on_the_pages(ada, bea, task):
    act = f"/tasks/{task.id}/do"

    save(editor(ada, task).send(steps="40", cost="2.5"))
    ada.do(f"{act}/settings/", title="Export", review="flagged", handover_tokens="1 500")
    bea.do(f"{act}/settings/", title="Invoices", review="never", handover_tokens="9")

    now = task.lead.get().body
    assert [now[name] for name in ("title", "review", "handover_tokens", "budget")] == [
        "Invoices",
        "flagged",
        1500,
        {"steps": 40, "cost": 2.5},
    ]


def test_asking_for_a_handoff_leads_to_its_review(rita, cast):
    task = cast.new_task(roles=["coder", "tester"])

    text = words(rita.do(f"/tasks/{task.id}/do/request/", reason="A look first.", role="tester"))

    assert "A look first. For the role tester Asked for by rita" in text


def test_a_run_lists_its_steps(rita, task):
    run = task.agent.start()
    run.post("/steps", [{"tool": "shell", "input": "pytest", "output": "\x1b[31m1 failed", "exit_code": 1}])

    assert "1. shell pytest exit 1 1 failed" in rita.read(f"/tasks/{task.id}/runs/{run.run}/")


def test_the_present_handover_is_on_the_task_page(rita, stalled):
    assert " ".join(stalled.agent.handover().split()) in rita.read(f"/tasks/{stalled.id}/?tab=handover")


def test_closed_records_are_kept_apart(rita, stalled):
    stalled.agent.post("/records/N1/close")

    assert "Try 2.3." not in rita.read(f"/tasks/{stalled.id}/")
    assert "Try 2.3. closed" in rita.read(f"/tasks/{stalled.id}/?tab=closed")


def every_url(task):
    base = f"/tasks/{task.id}"
    return [
        *(f"{base}/{rest}" for rest in ("", "handoffs/1/", "handoffs/1/status/", "records/H1/")),
        *(f"{base}/do/{name}/?handoff=1" for name in task_acts.ACTS),
        *(f"{base}/records/H1/{name}/?handoff=1" for name in record_acts.ACTS),
    ]


def test_every_page_of_a_task_is_for_its_project_alone(ada, stalled, client):
    otto, urls = Visitor("otto"), every_url(stalled)
    before = stalled.lead.get("/events")["items"]

    assert {ada.get(url).status_code for url in urls} == {200}
    assert {otto.get(url).status_code for url in urls} == {404}
    assert {otto.post(url).status_code for url in urls} == {404, 405}
    assert {client.post(url)["Location"].partition("?")[0] for url in urls} == {"/signin/"}
    assert stalled.lead.get("/events")["items"] == before


@pytest.mark.parametrize("ref", ["G1", "C1", "P1", "H1", "K1", "N1"])
def test_no_act_fails_on_a_record_that_it_does_not_fit(ada, stalled, ref):
    for name in record_acts.ACTS:
        response = ada.do(f"/tasks/{stalled.id}/records/{ref}/{name}/?handoff=1", text="Words.\x00", kind="note")
        assert response.status_code in (200, 409, 422), name


@pytest.mark.parametrize("rest", ["handoffs/99999999999999999999/", "records/%00/", "runs/%00/", "do/nothing/"])
def test_an_address_that_names_nothing_is_a_404_page(rita, task, rest):
    response = rita.get(f"/tasks/{task.id}/{rest}")

    assert (response.status_code, "Page not found" in words(response)) == (404, True)


def as_left_open(visitor, url):
    """What a browser would send for a form that nobody has touched."""
    form = visitor.get(url).context["form"]
    shown = {field.name: "" if field.value() is None else field.value() for field in form}
    return shown | {f"initial-{name}": value for name, value in shown.items()}


def test_a_form_left_open_undoes_nobody_elses_change(ada, cast):
    task = cast.new_task(review="never", budget={"steps": 10, "minutes": 5})
    settings = f"/tasks/{task.id}/do/settings/"
    old_budget, old_settings = editor(ada, task), as_left_open(ada, settings)
    task.buyer.revise(budget={"cost": 5})
    task.lead.patch({"review": "always"})

    save(form_on(old_budget.send(steps="20", minutes="")).send())
    ada.do(settings, **old_settings | {"title": "Renamed"})

    now = task.lead.get()
    assert (now["budget"], now["review"], now["title"]) == ({"steps": 20, "cost": 5}, "always", "Renamed")


def test_what_a_note_lacked_is_no_longer_listed_once_it_is_there(bea):
    review = upload(bea, b"Next check: Read the sample.").redirect_chain[-1][0]
    assert "The note lacks: goal, constraints," in bea.read(review)

    after = bea.do(review.replace("handoffs/1/", "do/goal/?handoff=1"), text="All rows.")

    assert "The note lacks: constraints," in words(after)


def test_the_new_task_form_opens_the_rule_builder_and_folds_the_settings_until_they_are_used(bea):
    def open_folds(response):
        return re.findall(r"<details[^>]* open>\s*<summary>([^<]*)", response.content.decode())

    builder = "Add a criterion that candidates are checked against"

    assert open_folds(bea.get("/tasks/new/")) == [builder]
    assert open_folds(new_task(bea, goal="Buy.", steps="many")) == [
        builder,
        "The agent's permissions, budget and checks",
    ]


def test_a_number_with_its_unit_is_told_where_the_unit_goes(bea):
    rule = {"criterion1-field": "Warranty", "criterion1-comparison": ">=", "criterion1-value": "3 months"}

    assert "Give only 3 here, and put the unit in “What to check”: add “in months”." in words(
        new_task(bea, goal="Buy.", **rule)
    )


def test_it_is_not_called_the_agents_turn_while_something_waits_for_a_buyer(bea, cast):
    task = cast.new_task(criteria=CRITERIA)
    assert "It is the agent's turn." in bea.read(f"/tasks/{task.id}/")

    task.agent.add("question", "Gas or electric?")

    text = bea.read(f"/tasks/{task.id}/")
    assert "Something on this page waits for a buyer." in text
    assert "It is the agent's turn." not in text
