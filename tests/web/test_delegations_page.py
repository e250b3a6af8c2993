import re

import pytest
from django.db import transaction

from handoffs.models import Record, Task
from tests.support.pages import words
from tests.support.trees import ASK, child_of, complete, delegate


def tree(task):
    return f"/tasks/{task.id}/delegations/"


def fan_out(run, count, **fields):
    many = [{"to": "w", "text": f"Piece {n}.", "deadline": "1h", **fields} for n in range(count)]
    return [item["task"] for item in run.post("/delegations", many)["items"]]


def offered(visitor, url):
    return set(re.findall(r"/(?:do|records/\w+)/([a-z-]+)/", visitor.get(url).content.decode()))


def test_the_tree_runs_from_the_root_and_needs_no_job_to_show_an_expiry(clock, bea, cast):
    task = cast.new_task(budget={"steps": 50})
    run = task.agent.start()
    child = child_of(cast, run, deadline="3h", budget={"steps": 20})
    delegate(run, "Find a van.", distinct_from=["T1"], deadline="3h")
    below = child_of(cast, child.agent.start(), text="Ask a mill.")
    clock.advance(hours=2)

    page = bea.read(tree(child))

    assert re.search("Where the work began.*flour. open this task.*Ask a mill. no answer in time.*Find a van.", page)
    assert "For sourcing Due 1 Mar 2027, 12:00 UTC, in 1 hour Share of the budget: 20 steps" in page
    assert "has ended 1 not answered in time." in page
    assert "finish" not in offered(bea, tree(child))
    complete(below.agent)
    assert "A late result, which changes nothing. Nothing here has a source." in bea.read(tree(task))


def test_a_person_cancels_work_and_then_decides_how_the_task_goes_on(bea, task):
    delegate(task.agent.start())
    assert offered(bea, tree(task)) == {"cancel-delegation"}

    after = bea.do(f"/tasks/{task.id}/records/T1/cancel-delegation/?back=delegations")
    assert "All the work that this task delegated has ended 1 cancelled." in words(after)
    assert offered(bea, tree(task)) == {"dealt-with", "finish", "stop"}

    after = words(bea.do(f"/tasks/{task.id}/records/T1/dealt-with/?back=delegations"))
    assert ("cancelled dealt with" in after, "has ended" in after) == (True, False)


def test_a_fan_out_is_paged_and_drowns_neither_the_list_nor_the_inbox(bea, cast, task):
    run = task.agent.start()
    fan_out(run, 2)
    few = bea.queries(tree(task))
    keys = fan_out(run, 40, distinct_from=["T1", "T2"])

    assert bea.queries(tree(task)) == few
    assert "Piece 39. open this task" in bea.read(tree(cast.on(keys[-1])))
    assert "42 tasks that it delegated wait for their agents" in bea.read("/")
    assert "Piece" not in bea.read("/") + bea.read("/tasks/")
    assert "Also show 42 delegated tasks" in bea.read("/tasks/")
    assert "Piece 39. delegated From The export holds every row." in bea.read("/tasks/?q=39")


def test_the_review_shows_each_value_with_its_claims_or_as_unsourced(rita, cast, task):
    run = task.agent.start()
    child = child_of(cast, run, ask=ASK)
    child.agent.upload("offer.txt", b"The price is 900.")
    child.agent.add("claim", "It costs 900.", basis="stated", source="offer.txt", quote="price is 900")
    child.agent.add("claim", "Probably 30.", basis="assumed")
    result = {"mills": [{"price": 900, "days": 30}], "2027": {"<i>\u202e": None}}
    complete(child.agent, result=result, cites={"mills.0.price": ["L1"], "mills.0.days": ["L2"]})

    page = rita.get(f"/tasks/{task.id}/handoffs/{run.request()['number']}/")

    assert "2 of these 3 values have no source." in words(page)
    assert "Mills 1 Price 900 It costs 900. Days 30 No source Probably 30. assumed" in words(page)
    assert "2027 <i>\\u202e (none) No source" in words(page)
    assert f'hx-get="/tasks/{child.id}/records/L1/"' in page.content.decode()
    assert "Item flour Quantity 40 Budget 1000" in rita.read(f"/tasks/{child.id}/")


def test_a_long_result_is_cut_in_a_row_and_paged_on_its_own_page(rita, cast, task):
    child = child_of(cast, task.agent.start())
    complete(child.agent, result={"rows": list(range(250))})

    row = rita.read(f"/tasks/{task.id}/records/T1/")

    assert ("Rows 30 29" in row, "Rows 31" in row, "See all of it" in row) == (True, False, True)
    assert "Rows 250 249 No source" in rita.read(f"/tasks/{child.id}/records/E1/?page=2")


@pytest.fixture
def family(cast):
    """A child with a record of each new kind, and an unconfirmed constraint from its parent."""
    task = cast.new_task(constraints=["No palm oil."], allow=["job.*"])
    run = task.agent.start()
    run.add("constraint", "Stay in the county.")
    run.add("constraint", "Pay late.")
    child = child_of(cast, run, ask=ASK)
    run = child.agent.start()
    failing, _ = fan_out(run, 2)
    complete(cast.on(failing).agent, "failed")
    run.post("/snapshots", {"text": "Before the risk.", "max_steps": 1})
    run.step()
    run.post("/snapshots/Z1/recover", {"note": "It hung."})
    return task, child, cast.on(failing)


def test_every_act_on_the_rows_of_a_child_succeeds(ada, family):
    tried = set()
    for task, refs in ((family[1], "I1 C1 C2 P1 T1 T2 Z1 V1"), (family[2], "G1 C2 E1")):
        for ref in refs.split():
            url = f"/tasks/{task.id}/records/{ref}/"
            for name in offered(ada, url):
                with transaction.atomic():
                    assert ada.post(f"{url}{name}/").status_code == 302, (ref, name)
                    transaction.set_rollback(True)
                tried.add(name)

    assert tried == {"cancel-delegation", "dealt-with", "release", "pin", "close"}


def test_a_child_points_to_its_parent_for_what_the_server_would_refuse(ada, family):
    parent, child, ended = family
    number = child.lead.get("/handoffs?latest=true")["items"][0]["number"]
    review = ada.get(f"/tasks/{child.id}/handoffs/{number}/")

    assert [
        (flag.heading, [one.label for one in [*flag.links, *flag.remedies]]) for flag in review.context["flags"]
    ] == [
        ("Delegated work has failed.", ["See the tree", "Mark as dealt with"]),
        ("A step clock has run out.", ["Compare or recover", "Release the clock"]),
        *[("Unconfirmed.", ["Change it in the parent task"])] * 2,
    ]
    assert f'href="/tasks/{parent.id}/requirements/"' in review.content.decode()
    assert {"finish", "stop", "call-off"} & offered(ada, f"/tasks/{child.id}/") == {"call-off"}
    assert b"C1-text" not in ada.get(f"/tasks/{child.id}/requirements/edit/").content
    assert "Check and confirm" not in ada.read(f"/tasks/{child.id}/requirements/")
    assert offered(ada, f"/tasks/{ended.id}/") == {"settings", "pin"}
    assert ada.get(f"/tasks/{ended.id}/requirements/edit/").status_code == 409


def test_work_for_an_endpoint_says_how_far_the_sending_has_got(ada, cast, task):
    run = task.agent.start()
    child = child_of(cast, run)
    Task.objects.filter(key=child.id).update(remote=True)
    made = Record.objects.filter(kind="delegation")
    fields = made.get().fields
    states = {"waiting": "not sent yet", "sent": "has sent it", "input_required": "See the question"}

    for sending, said in (states | {"unknown": "arrival unknown"}).items():
        made.update(fields=fields | {"sending": sending})
        assert said in ada.read(tree(task))

    made.update(fields=fields | {"sending": "unknown", "faults": {"items": "Give a list."}})
    assert "items Give a list." in ada.read(tree(task))
    assert offered(ada, f"/tasks/{child.id}/") == {"constraint", "call-off", "settings", "assign"}
    (flag,) = ada.get(f"/tasks/{task.id}/handoffs/{run.request()['number']}/").context["flags"]
    assert (flag.heading, flag.remedies[0].label) == ("Delegated work may not have arrived.", "Cancel the work")
