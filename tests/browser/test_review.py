import re

import pytest
from playwright.sync_api import expect


def test_a_clean_handoff_is_approved_in_two_clicks_from_the_inbox(server, team, open_page):
    task = team.agent.task(team.admin.create_task("A clean one.").id)
    task.request_handoff()
    page = open_page(server.url)

    page.get_by_role("link", name="A clean one.").click()
    page.get_by_role("button", name="Approve handoff 1").click()

    expect(page.locator("#decision")).to_contain_text("No agent is listening.")
    task.start_run()
    expect(page.locator("#decision")).to_contain_text("Run 1 has started")
    task.post("/finish")


def test_a_correction_keeps_the_readers_place_and_what_they_typed_elsewhere(stalled, open_page):
    _, url = stalled
    page = open_page(url)
    page.evaluate("window.stayed = true")
    page.get_by_role("link", name="Send back").click()
    page.get_by_label("What must the agent put right?").fill("Half a thought")

    page.locator("#H1").get_by_role("link", name="Mark refuted").click()
    page.locator("#H1").get_by_role("button", name="Mark refuted").click()

    expect(page).to_have_url(re.compile("/handoffs/2/$"))
    expect(page.locator("#H1 .badge").first).to_have_text("refuted")
    expect(page.locator("#H1 .row-ref a")).to_be_focused()
    expect(page.get_by_label("What must the agent put right?")).to_have_value("Half a thought")
    assert page.evaluate("window.stayed") is True

    page.get_by_role("button", name="Send back").click()
    expect(page.locator("#decision")).to_contain_text("Half a thought")


def test_a_panel_that_was_cancelled_gives_its_text_back(stalled, open_page):
    page = open_page(stalled[1])
    opener = page.get_by_role("link", name="Add a note")
    opener.click()
    expect(page.get_by_label("Your note")).to_be_focused()
    page.keyboard.type("Nearly lost")

    page.get_by_role("link", name="Cancel").click()
    expect(opener).to_be_focused()
    opener.click()

    expect(page.get_by_label("Your note")).to_have_value("Nearly lost")


def test_text_does_not_change_under_the_reader(stalled, open_page):
    task, url = stalled
    page = open_page(url)
    page.get_by_role("link", name="Add a note").click()
    page.get_by_label("Your note").fill("Still typing")

    task.add("next_check", "Try 2.2.")

    expect(page.locator("#strip")).to_contain_text(
        "This version is out of date. N1 was closed or replaced. Changed by bot."
    )
    expect(page.get_by_role("button", name="Approve")).to_have_count(0)
    expect(page.locator("#N1")).to_contain_text("Try 2.3.")
    expect(page.get_by_label("Your note")).to_be_focused()
    page.get_by_role("link", name="See what changed").click()
    expect(page.locator(".change ins").last).to_contain_text("2")
    expect(page.get_by_role("button", name="Approve handoff 2")).to_be_visible()
    page.get_by_role("link", name="Review", exact=True).click()
    expect(page.get_by_label("Your note")).to_have_value("Still typing")


def test_an_error_appears_beside_its_field(stalled, open_page):
    page = open_page(stalled[1])
    page.get_by_role("link", name="Add a constraint").click()
    page.get_by_label("The rule").fill("No new files.")
    page.get_by_label("Only for these paths").fill("x" * 1001)

    page.get_by_role("button", name="Add the constraint").click()

    expect(page.get_by_role("alert")).to_have_text("The limit is 1,000 characters.")
    expect(page.get_by_label("Only for these paths")).to_be_focused()
    expect(page.get_by_label("The rule")).to_have_value("No new files.")


def test_a_lost_connection_is_said_and_loses_nothing(stalled, open_page):
    task, url = stalled
    page = open_page(url)
    page.get_by_role("link", name="Add a note").click()
    page.get_by_label("Your note").fill("Written offline")

    page.context.set_offline(True)
    page.get_by_role("button", name="Add the note").click()
    expect(page.get_by_text("The server could not be reached.")).to_be_visible()
    expect(page.locator("#offline")).to_be_visible()

    page.context.set_offline(False)
    expect(page.locator("#offline")).to_be_hidden()
    page.get_by_role("button", name="Add the note").dblclick()
    expect(page.get_by_text("Your note is saved as M1.")).to_be_visible()
    assert [note["text"] for note in task.items("/records", kind="note")] == ["Written offline"]


def test_an_expired_sign_in_leads_to_the_sign_in_page(stalled, open_page):
    page = open_page(stalled[1])

    page.context.clear_cookies()

    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
    expect(page).to_have_url(re.compile(r"/signin/\?next=/tasks/.*/handoffs/1/$"))


def test_the_keyboard_alone_reads_evidence_and_approves(stalled, open_page):
    page = open_page(stalled[1])
    page.keyboard.press("?")
    expect(page.get_by_role("dialog")).to_contain_text("Move to Approve")
    page.keyboard.press("Escape")
    expect(page.locator("dialog :focus")).to_have_count(0)

    for key in "jjjjjj":
        page.keyboard.press(key)
    page.keyboard.press("Enter")
    expect(page.locator("#K1 pre")).to_have_text("exported 0 of 24 rows")
    page.keyboard.press("Escape")
    expect(page.locator("#K1 pre")).to_have_count(0)
    page.keyboard.press("a")
    page.keyboard.press("Enter")

    expect(page.locator("#decision")).to_contain_text("Approved by")
    expect(page.locator("#decision")).to_be_focused()


def test_a_correction_and_an_approval_work_without_javascript(stalled, open_page):
    task, url = stalled
    page = open_page(url, java_script_enabled=False)

    page.get_by_role("link", name="Replace it").click()
    page.get_by_label("What should the run check first?").fill("Read the key.")
    page.get_by_role("button", name="Save the next check").click()
    page.get_by_role("button", name="Approve handoff 2").click()

    assert "Read the key." in task.start_run()["text"]


def test_the_copy_button_gives_the_exact_text(stalled, open_page):
    task, url = stalled
    page = open_page(f"{url}?tab=text", permissions=["clipboard-read", "clipboard-write"])

    page.get_by_role("button", name="Copy").click()

    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == task.get("/handoffs/1")["text"]


def test_times_show_in_the_readers_zone(stalled, open_page):
    task, url = stalled
    task.add("question", "Which year?", deadline="2099-01-01T23:30:00Z")

    page = open_page(url.replace("handoffs/1/", "records/Q1/"), timezone_id="Asia/Tokyo", locale="en-GB")

    expect(page.locator("#Q1")).to_contain_text("Open until 2 Jan 2099, 08:30")


@pytest.mark.parametrize("width", [320, 1280])
def test_no_page_scrolls_sideways_even_with_very_long_words(server, team, open_page, width):
    long = "w" * 190
    created = team.admin.create_task(long, constraints=[{"text": long, "paths": [long]}], check={"command": long})
    task = team.agent.task(created.id)
    run = task.in_run(task.start_run()["run"])
    run.post("/steps", [{"tool": long, "input": long, "output": long}])
    run.add("check", long, command=f"{long}!", exit_code=1, output=long)
    run.add("question", long, default=long)
    run.add("hypothesis", long)
    review = run.request_handoff(reason=long, workspace={"commit": "c" * 64, "changed": [long], "patch": long})["url"]
    base = f"{server.url}/tasks/{task.id}"
    urls = [
        *(f"{server.url}/{path}" for path in ("", "tasks/", "tasks/new/", "account/")),
        *(f"{base}/{path}" for path in ("", "records/K1/", "records/Q1/answer/", "do/next-check/", f"runs/{run.run}/")),
        *(f"{review}?tab={tab}" for tab in ("review", "changes", "text", "workspace", "history")),
    ]
    page = open_page(server.url, viewport={"width": width, "height": 700})

    too_wide = [
        url
        for url in urls
        if page.goto(url).status != 200 or page.evaluate("document.documentElement.scrollWidth") > width
    ]

    created.post("/stop")
    assert too_wide == []


def test_approving_with_a_correction_half_typed_points_to_it_instead(stalled, open_page):
    task, url = stalled
    page = open_page(url)
    page.get_by_role("link", name="Add a constraint").click()
    page.get_by_label("The rule").fill("No new files.")

    page.get_by_role("button", name="Approve").click()

    expect(page.get_by_role("alert")).to_contain_text("This is not saved yet.")
    expect(page.get_by_label("The rule")).to_be_focused()
    assert task.get("/handoffs/1")["status"] == "pending"
    page.get_by_role("link", name="Cancel").click()
    page.get_by_role("button", name="Approve").click()
    expect(page.locator("#decision")).to_contain_text("Approved by")


def test_what_was_left_out_is_pruned_in_one_go(stalled, open_page):
    task, _ = stalled
    task.post("/records", [{"kind": "note", "text": f"Note {number}. {'word ' * 70}"} for number in range(40)])
    page = open_page(task.request_handoff()["url"])

    page.get_by_role("link", name="See what, and prune").click()
    page.get_by_role("button", name="Tick all").click()
    page.get_by_role("button", name="Close the ticked records").click()

    expect(page.get_by_text("Nothing was left out.").first).to_be_visible()
    assert task.handover()["omitted"] == 0
