from tests.support.forms import PageForm
from tests.support.pages import words
from tests.support.trees import act, child_of

COMMAND = "mail <b>\u202e"
SHOWN = "The exact command: mail <b>\\u202e"


def test_those_that_need_a_person_come_first_with_all_that_is_known(clock, ada, cast):
    task = cast.new_task(allow=["job.*"])
    run = task.agent.start()
    act(run, "job.a", "a", check="job status")
    act(run, "job.b", "b")
    for outcome in ("failed", "confirmed"):
        run.post("/actions/A2/receipts", {"outcome": outcome, "text": f"It {outcome}."})
    act(run, key="c")
    act(run, "job.d", "d")
    run.post("/actions/A4/receipts", {"outcome": "confirmed", "text": "Done."})
    clock.advance(minutes=11)

    response = ada.get(f"/tasks/{task.id}/actions/")

    assert [deed.record.ref for deed in response.context["deeds"]] == ["A2", "A1", "A3", "A4"]
    for said in (
        "disputed Its receipts disagree.",
        "says that it was done: It confirmed. An agent's word, 1 Mar 2027, 09:00 UTC",
        "says that it failed: It failed.",
        "outcome unknown What it does: job.a To check without acting: job status",
        "Allowed by the permission for job.*, from bea",
    ):
        assert said in words(response)


def test_the_command_is_in_sight_wherever_an_action_is_approved(ada, task):
    run = task.agent.start()
    act(run, command=COMMAND)
    run.result()
    number, base = run.request()["number"], f"/tasks/{task.id}/"

    for path in ("", "?tab=records", "actions/", "actions/A1/", "records/A1/approve-action/", f"handoffs/{number}/"):
        assert SHOWN in ada.read(base + path), path


def test_a_decision_stays_on_the_action_and_leads_on(ada, task):
    run = task.agent.start()
    act(run, key="a", target="a")
    act(run, key="b", target="b")
    first, second = (item.url for item in ada.get("/").context["turns"][0][1])

    after = ada.do(f"/tasks/{task.id}/records/A1/approve-action/?back=action")
    assert (after.request["PATH_INFO"], after.context["next_item"].url) == (first, second)
    assert "Approved by ada" in words(after)

    assert "Back to the inbox" in words(ada.do(f"/tasks/{task.id}/records/A2/decline-action/?back=action"))


def test_settling_needs_a_reviewer_and_keeps_what_was_typed(rita, bea, cast):
    task = cast.new_task(allow=["mail.send"])
    run = task.agent.start()
    act(run)
    run.end()
    url = f"/tasks/{task.id}/actions/A1/"
    assert "A reviewer can say how it came out." in bea.read(url)

    refused = PageForm(rita.get(url), "text").send(text="I asked.")
    assert (refused.status_code, "I asked." in words(refused)) == (422, True)

    assert "rita says that it failed: I asked." in words(PageForm(refused, "text").send(outcome="failed"))


def test_allowing_the_verb_moves_every_waiting_action_on_and_once_is_enough(bea, task):
    run = task.agent.start()
    act(run, key="a", target="a")
    act(run, key="b", target="b")

    for ref in ("A1", "A2"):
        after = bea.do(f"/tasks/{task.id}/records/{ref}/allow-verb/?back=actions")

    assert "Approved by bea, who allowed all of this kind" in words(after)
    assert (task.buyer.statuses("action"), task.buyer.get()["revision"]) == ({"A1": "approved", "A2": "approved"}, 2)


def test_an_old_page_allows_no_forbidden_verb_and_reopens_no_task(bea, task):
    run = task.agent.start()
    act(run)
    act(run, "job.run", "j")
    task.buyer.revise(add=[{"kind": "permission", "verb": "mail.*", "effect": "forbid"}])
    assert "Its verb is forbidden." in words(bea.do(f"/tasks/{task.id}/records/A1/allow-verb/"))

    task.buyer.post("/finish")

    assert bea.do(f"/tasks/{task.id}/records/A2/allow-verb/").status_code == 409
    assert task.buyer.get()["state"] == "done"


def test_a_child_is_offered_only_the_verbs_of_its_parent_at_a_constant_cost(bea, cast):
    task = cast.new_task(allow=["job.*"])
    child = child_of(cast, task.agent.start(), allow=[])
    run, url = child.agent.start(), f"/tasks/{child.id}/actions/"
    act(run)
    few = bea.queries(url)
    for key in "abc":
        act(run, "job.run", key, target=key)

    assert bea.queries(url) == few
    assert "allow it in the parent task" in bea.read(f"{url}A1/")
    assert "Allow all of this kind" not in bea.read(f"{url}A1/")
    assert "Allow all of this kind" in bea.read(f"{url}A2/")
    assert "job.run is allowed" in words(bea.do(f"/tasks/{child.id}/records/A2/allow-verb/"))
