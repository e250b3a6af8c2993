"""The buyer's part of choosing a supplier. The agent's part goes through the API."""

import re

import pytest
from playwright.sync_api import expect

from handoffs.config.demo.story import DOCUMENTS, INSTALLED, NEW_DEADLINE, PRICE, TASK, proposals
from tests.support.documents import pdf

STATED = [
    ("Fictive Kitchens", PRICE, "€14,650", "The total price is €14,650"),
    ("Fictive Kitchens", INSTALLED, "2027-09-24", "Installation will be complete by 24 September 2027"),
    ("Pretend Catering", PRICE, "€9,900", "Our total price is €9,900"),
    ("Pretend Catering", INSTALLED, "2027-11-26", "The earliest installation date is 26 November 2027"),
    ("Sample Heatworks", PRICE, "€11,800", "The total price comes to €11,800"),
    # The agent's mistake: this is when it ships.
    ("Sample Heatworks", INSTALLED, "2027-09-06", "The oven ships from our works on 6 September 2027"),
]


@pytest.fixture
def oven(server, team):
    """The agent's view of the task once it has ranked the proposals, and the task's address."""
    created = team.admin.create_task(**TASK)
    for name, data in proposals().items():
        created.upload(name, data)
    agent = team.agent.task(created.id)
    for subject, field, value, quote in STATED:
        cited = {"basis": "stated", "source": DOCUMENTS[subject], "quote": quote}
        agent.add("claim", f"{subject}: {field}.", subject=subject, field=field, value=value, **cited)
    agent.add("result", "Sample Heatworks is the cheapest in time.", revision=1, selects="Sample Heatworks")
    agent.add("question", "Should the old oven be taken away?", recommendation="Yes, take it away.", default="No.")
    yield agent, f"{server.url}/tasks/{created.id}/"
    if created.get("")["state"] == "active":
        created.post("/stop")


def press(page, name):
    page.get_by_role("button", name=name).click()


def go_to(page, tab):
    page.get_by_role("navigation", name="Pages of this task").get_by_role("link", name=tab).click()


def move_the_deadline(page):
    page.get_by_label("Message to the task").fill(NEW_DEADLINE)
    press(page, "Send")
    expect(page.get_by_role("group", name="Criterion 2").get_by_label("Value")).to_have_value("1 Oct 2027")
    press(page, "See what this changes")
    expect(page.locator(".amendment ins").first).to_have_text("1")
    expect(page.locator("#consequences")).to_contain_text("One result will be redone.")
    expect(page.locator("#consequences")).to_contain_text("The 6 facts gathered so far are kept")
    expect(page.locator("#consequences")).to_contain_text("The agent's budget stays as it is.")
    press(page, "Save the change")
    expect(page.locator("#in-force")).to_contain_text("It is installed by 1 Oct 2027.")


def meet_an_ambiguous_date(page):
    page.get_by_role("link", name="Change the requirements").click()
    page.get_by_role("group", name="Criterion 2").get_by_label("Value").fill("05/10/2027")
    page.keyboard.press("Enter")
    expect(
        page.get_by_role("group", name="Which do you mean by 05/10/2027?").get_by_role("radio").first
    ).to_be_focused()
    page.get_by_role("radio", name="5 Oct 2027").check()
    press(page, "See what this changes")
    press(page, "Save the change")
    expect(page.locator("#in-force")).to_contain_text("It is installed by 5 Oct 2027.")


def correct_the_shipping_date(page):
    go_to(page, "Comparison")
    page.get_by_role("link", name=re.compile("Change the value.*Sample Heatworks.*installed by", re.I)).click()
    page.get_by_label("It is not stated").check()
    page.get_by_label("How do you know?").fill("That is the shipping date.")
    press(page, "Save")
    expect(page.locator(".candidate", has_text="Sample Heatworks")).to_contain_text("not eligible")


def replace_a_proposal(page):
    go_to(page, "Documents")
    newer = {"name": "new offer.pdf", "mimeType": "application/pdf", "buffer": pdf("Our total price is €9,500")}
    page.locator("input[type=file]").set_input_files(newer)
    page.get_by_role("radio", name=DOCUMENTS["Pretend Catering"]).check()
    press(page, "Upload")
    expect(page.get_by_text("pretend-catering.pdf is replaced by version 2.")).to_be_visible()


@pytest.mark.parametrize("browsing", [{}, {"java_script_enabled": False, "viewport": {"width": 320, "height": 700}}])
def test_a_buyer_revises_corrects_answers_and_accepts(oven, open_page, browsing):
    agent, url = oven
    page = open_page(url, **browsing)

    move_the_deadline(page)
    meet_an_ambiguous_date(page)
    press(page, "Take the recommendation")
    expect(page.get_by_text("You answered with the recommendation.")).to_be_visible()
    correct_the_shipping_date(page)
    replace_a_proposal(page)
    go_to(page, "Overview")
    expect(page.locator("#answer")).to_contain_text("The last result is out of date")
    assert agent.comparison()["eligible"] == ["Fictive Kitchens"]
    agent.add("result", "Only Fictive Kitchens is known to be in time.", revision=3, selects="Fictive Kitchens")
    page.reload()
    expect(page.locator("#answer")).to_contain_text("Recommended: Fictive Kitchens")
    press(page, "Accept")

    expect(page.get_by_text("The result is accepted, and the task is finished.")).to_be_visible()
    now = agent.get("")
    assert (now["state"], now["revision"], now["budget"]) == ("done", 3, TASK["budget"])
    assert [agent.record(ref)["status"] for ref in ("U1", "L1", "L3")] == ["closed", "current", "needs_review"]
    answered = agent.get("/records?kind=question&status=answered")["items"]
    assert [question["answer"] for question in answered] == ["Yes, take it away."]


def test_the_requirements_fit_a_narrow_screen_even_with_very_long_words(server, team, open_page):
    long = "w" * 190
    criteria = [{"text": long, "rule": {"field": long, "op": "=", "value": long}}]
    created = team.admin.create_task(long, criteria=criteria, constraints=[{"text": long, "paths": [long]}])
    team.agent.task(created.id).add("constraint", long)
    page = open_page(f"{server.url}/tasks/{created.id}/requirements/", viewport={"width": 320, "height": 700})
    widths = []

    def measure(heading):
        expect(page.get_by_role("heading", name=heading)).to_be_visible()
        widths.append(page.evaluate("document.documentElement.scrollWidth"))

    page.get_by_label("Message to the task").fill(f"Change it to {long}.")
    press(page, "Send")
    measure("Change the requirements")
    page.get_by_role("group", name="Criterion 1").get_by_label("Value").fill("v" * 190)
    press(page, "See what this changes")
    measure("Check your change")
    press(page, "Save the change")
    measure("History")
    page.get_by_role("link", name="Make it a standing rule").click()
    measure("Standing rules")

    created.post("/stop")
    assert widths == [320] * 4
