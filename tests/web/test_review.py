import html
import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.support.pages import words


def page(task, number=1, tab="review"):
    return f"/tasks/{task.id}/handoffs/{number}/?tab={tab}"


def act(task, name, number=1):
    return f"/tasks/{task.id}/do/{name}/?handoff={number}"


def statuses(task):
    return [handoff["status"] for handoff in task.lead.get("/handoffs")["items"]]


def approve(visitor, task, number=1):
    return visitor.do(act(task, "approve", number), digest=task.lead.get(f"/handoffs/{number}")["digest"])


def test_it_leads_with_the_goal_the_reason_and_each_finding_with_its_remedy(rita, stalled):
    text = rita.read(page(stalled))

    wanted = ["The export holds every row. Out of ideas.", "repeats a failed attempt.", "Replace it", "Observed"]
    places = [text.index(part) for part in [*wanted, "Tried 2.4.", "Believed, not proved", "The library broke it."]]
    assert places == sorted(places)


def test_the_exact_text_is_the_frozen_text(rita, stalled):
    shown = re.search(r'<pre id="exact"[^>]*>(.*?)</pre>', rita.get(page(stalled, tab="text")).content.decode(), re.S)

    assert html.unescape(re.sub(r"</?(span|a)\b[^>]*>", "", shown[1])) == stalled.lead.get("/handoffs/1")["text"]
    assert re.findall(r'class="heading">(.*)', shown[1])[0] == "Goal"


def test_a_ref_opens_a_checks_output_as_text(rita, stalled):
    panel = rita.get(f"/tasks/{stalled.id}/records/K1/", headers={"HX-Request": "true"}).content.decode()

    assert "&lt;b&gt;0 rows&lt;/b&gt;" in panel
    assert "<html" not in panel


def test_a_quote_is_marked_inside_the_output_it_came_from_or_said_to_be_missing(rita, stalled):
    stalled.agent.add("observation", "It is empty.", quote="0 rows", depends_on=["K1"])
    stalled.agent.add("observation", "It is full.", quote="24 rows", depends_on=["K1"])

    assert "&lt;b&gt;<mark>0 rows</mark>&lt;/b&gt;" in rita.get(f"/tasks/{stalled.id}/records/O1/").content.decode()
    assert "This quote is not in the output" in rita.read(f"/tasks/{stalled.id}/records/O2/")


def test_approving_says_that_nobody_is_listening_until_somebody_is(clock, rita, stalled, cast):
    assert "Approved by rita No agent is listening." in words(approve(rita, stalled))

    cast.agent.get("/tasks?ready=true&waiting=true")
    assert "An agent is listening." in rita.read(page(stalled))

    clock.advance(minutes=1)
    assert "No agent is listening." in rita.read(page(stalled))

    stalled.agent.start()
    assert "Run 1 has started It read the text that rita approved." in rita.read(page(stalled))


def test_after_a_decision_the_next_item_is_offered(rita, stalled, cast):
    other = cast.new_task("Another goal.")
    other.agent.post("/handoffs")

    response = approve(rita, stalled)

    assert f'href="/tasks/{other.id}/handoffs/1/" data-key="n">Next in your inbox' in response.content.decode()


def test_an_approval_of_text_that_has_changed_is_refused_and_says_who_changed_what(rita, stalled):
    stalled.buyer.add("note", "Mind the dates.")

    text = words(approve(rita, stalled))

    assert "This version is out of date. The note M1 is new. Changed by bea." in text
    assert "Mind the dates." not in text
    assert statuses(stalled) == ["stale"]


def test_a_stale_approval_stays_visible(rita, stalled):
    approve(rita, stalled)
    stalled.buyer.add("note", "Mind the dates.")

    assert "rita had approved it; that approval no longer counts." in rita.read(page(stalled))


def test_the_new_version_can_be_had_with_every_worker_stopped(rita, stalled):
    stalled.buyer.add("note", "Mind the dates.")

    assert "Handoff 1 needs a review" in rita.read("/")
    assert "Mind the dates." in words(rita.do(act(stalled, "refresh")))
    assert statuses(stalled) == ["stale", "pending"]


def test_the_status_strip_is_silent_until_something_changes(rita, stalled):
    strip = html.unescape(re.search(r'data-poll hx-get="([^"]+)"', rita.get(page(stalled)).content.decode())[1])
    assert rita.get(strip).status_code == 204

    stalled.agent.post("/records/H1/close")

    assert "H1 was closed or replaced. Changed by bot." in rita.read(strip)


def test_sending_back_needs_a_comment_and_allows_a_repair_run(rita, stalled):
    refused = rita.do(act(stalled, "send-back"), text=" ")
    assert (refused.status_code, statuses(stalled)) == (422, ["pending"])
    assert "What must the agent put right? This field is required." in words(refused)

    assert "Sent back by rita Look at the key." in words(rita.do(act(stalled, "send-back"), text="Look at the key."))
    assert "M1 [by rita] Look at the key." in stalled.agent.post("/runs")["text"]


def test_only_a_reviewer_is_offered_the_decision_or_can_make_it(bea, stalled):
    text = bea.read(page(stalled))
    assert "Only a reviewer can approve it" in text
    assert ("Waiting for a reviewer" in text, "that you approve" in text) == (True, False)
    assert "Approve handoff" not in text

    assert "Only the reviewer or admin role can approve" in words(approve(bea, stalled))
    assert statuses(stalled) == ["pending"]


def test_a_blocker_is_named_and_pruning_lifts_it(ada, cast):
    task = cast.new_task(handover_tokens=200)
    task.agent.add("constraint", "word " * 300)
    task.agent.post("/handoffs")

    text = ada.read(page(task))
    assert "Blocked. What can never be cut takes about" in text
    assert "The longest is C1. Reword C1 Close the record C1" in text
    assert ("Approve handoff" in text, "Send back" in text) == (False, False)

    assert "Approve handoff 2" in words(ada.do(f"/tasks/{task.id}/records/C1/close/?handoff=1"))


def test_what_was_left_out_is_listed_and_can_be_pinned_in(rita, cast):
    task = cast.new_task(handover_tokens=300)
    task.agent.post("/records", [{"kind": "observation", "text": f"Row {n} is empty in the file."} for n in range(40)])
    frozen = task.agent.post("/handoffs")["text"]
    missing = [f"O{n}" for n in range(1, 41) if f"\nO{n} " not in frozen]

    listed = re.findall(r'<li class="row" id="(O\d+)"', rita.get(page(task, tab="left-out")).content.decode())
    assert listed == missing

    after = rita.do(f"/tasks/{task.id}/records/{missing[0]}/pin/?handoff=1&tab=left-out")
    assert after.redirect_chain == [(page(task, 2, "left-out"), 302)]
    assert f"Pinned\n{missing[0]} " in task.lead.get("/handoffs/2")["text"]


def test_a_removed_constraint_and_a_wider_permission_stand_first_among_the_changes(clock, rita, stalled):
    approve(rita, stalled)
    stalled.agent.add("next_check", "Try 2.2.", depends_on=["H1"])
    stalled.buyer.revise(remove=["C1"], add=[{"kind": "permission", "verb": "git.push", "effect": "allow"}])
    stalled.buyer.revise(budget={"steps": 9})
    clock.run_jobs()

    changes = rita.get(page(stalled, 2, "changes")).content.decode()

    labels = re.findall(r'<li class="change.*?<span class="badge[^>]*>(.*?)</span>', changes, re.S)
    assert labels == ["Wider permission", "Constraint removed", "replaced", "task"]
    assert "Try <del>2.3</del><ins>2.2</ins>." in changes
    flags = rita.get(page(stalled, 2)).context["flags"]
    assert [(flag.ref, flag.heading) for flag in flags if flag.grave] == [
        ("C1", "A requirement is gone."),
        ("P2", "Wider permission."),
    ]


def test_a_proposed_permission_is_shown_by_what_it_would_grant(ada, task):
    task.agent.add("permission", "Allowed: files.read", verb="*", effect="allow")
    task.agent.post("/handoffs")

    panel = ada.get(f"/tasks/{task.id}/records/P1/grant/?handoff=1", headers={"HX-Request": "true"})

    assert ada.read(page(task)).count("Allowed: * (Allowed: files.read)") == 2
    assert "Allowed: * (Allowed: files.read)" in words(panel)


def test_changes_since_this_person_last_looked(rita, ada, stalled):
    approve(rita, stalled)
    rita.do(act(stalled, "note"), text="First note.")
    ada.do(act(stalled, "note", 2), text="Second note.")

    since_look = rita.read(f"{page(stalled, 3, 'changes')}&since=look")
    since_approval = rita.read(page(stalled, 3, "changes"))

    assert ("First note." in since_look, "Second note." in since_look) == (False, True)
    assert ("First note." in since_approval, "Second note." in since_approval) == (True, True)


@pytest.mark.parametrize("tab", ["review", "changes", "text", "left-out", "workspace", "history"])
def test_agent_text_is_escaped_and_its_hidden_characters_shown_on_every_tab(rita, cast, tab):
    nasty = '<img src=x onerror="alert(1)">\u202e\U000e0041'
    task = cast.new_task(nasty, check={"command": nasty})
    task.reviewer.approve(task.agent.post("/handoffs"))
    task.agent.add("check", nasty, command=f"{nasty}!", exit_code=1, output=nasty, paths=[nasty])
    task.agent.add("question", nasty, default=nasty)
    workspace = {"commit": nasty, "branch": nasty, "changed": [nasty], "patch": nasty}
    number = task.agent.post("/handoffs", {"reason": nasty, "workspace": workspace})["number"]
    urls = [page(task, number, tab), "/", "/tasks/", f"/tasks/{task.id}/", f"/tasks/{task.id}/records/K1/"]

    for response in map(
        rita.get, [*urls, f"/tasks/{task.id}/records/Q1/answer/", f"/tasks/{task.id}/records/Q1/reword/"]
    ):
        shown = re.sub(r"<textarea.*?</textarea>", "", response.content.decode(), flags=re.S)
        assert (response.status_code, re.findall("<img|\u202e|\U000e0041", shown)) == (200, [])
        assert r"\u202e\U000e0041" in shown
        assert response["Content-Security-Policy"].startswith("default-src 'none'; script-src 'self';")


def queries(visitor, url):
    visitor.read(url)
    with CaptureQueriesContext(connection) as made:
        visitor.read(url)
    return len(made)


def test_pages_make_the_same_number_of_queries_for_few_rows_and_for_many(ada, stalled, cast):
    def counts():
        number = stalled.agent.post("/handoffs")["number"]
        urls = ["/", "/tasks/", f"/tasks/{stalled.id}/", page(stalled, number), page(stalled, number, "history")]
        return [queries(ada, url) for url in urls]

    stalled.agent.add("question", "Which year?")
    few = counts()
    for n in range(5):
        other = cast.new_task(f"Goal {n}.")
        other.agent.add("question", "Which month?")
        other.agent.post("/handoffs")
        stalled.agent.add("hypothesis", f"Guess {n}.", supported_by=["K1"])

    assert counts() == few


def test_a_runner_in_another_repository_is_not_listening_for_this_task(rita, cast):
    task = cast.new_task(repository="aaa")
    task.reviewer.approve(task.agent.request())

    cast.agent.get("/tasks?ready=true&waiting=true&repository=bbb")
    assert "No agent is listening." in rita.read(page(task))
    cast.agent.get("/tasks?ready=true&waiting=true&repository=aaa")
    assert "An agent is listening." in rita.read(page(task))
