"""From the inbox, one action is approved and the next is settled."""

from playwright.sync_api import expect


def test_an_approval_leads_on_to_settling_the_next_action(server, team, open_page):
    created = team.admin.create_task("Send the invoices.", allow=["job.run"])
    task = team.agent.task(created.id)
    run = task.in_run(task.start_run()["run"])
    mail = {"key": "m", "verb": "mail.send", "text": "Tell the bookkeeper.", "command": "mail books"}
    run.post("/actions", mail)
    run.post("/actions", {"key": "j", "verb": "job.run", "text": "Print batch 2.", "check": "printctl status 2"})
    run.post("/actions/A2/unknown", {"text": "Killed by signal 15."})
    page = open_page(server.url, viewport={"width": 320, "height": 640})

    page.locator("li", has_text="Tell the bookkeeper.").get_by_role("link").click()
    expect(page.get_by_text("mail books")).to_be_in_viewport()
    page.get_by_role("link", name="Allow all of this kind").click()
    expect(page.get_by_role("button", name="Allow it for the whole task")).to_be_focused()
    page.get_by_role("button", name="Approve this action").click()
    page.get_by_role("link", name="Next in your inbox").click()
    expect(page.get_by_text("Killed by signal 15.")).to_be_visible()
    page.get_by_label("Yes, so it must not be done again").check()
    page.get_by_label("How do you know?").fill("The printer's page lists it.")
    page.get_by_role("button", name="Save the outcome").click()

    expect(page.get_by_text("The action is settled.")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    assert (run.post("/actions", mail)["go"], task.get("/records/A2")["status"]) == (True, "confirmed")
    run.post("/actions/A1/receipts", {"outcome": "confirmed", "text": "Sent."})
    created.post("/stop")
