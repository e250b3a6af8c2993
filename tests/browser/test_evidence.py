import re

import pytest
from playwright.sync_api import expect

OFFER = b"The price is EUR 9,900."


def offer_read(team, name="Birch"):
    """The buyer's view of a task with one document, one claim on it, a result and a question."""
    rule = {"field": name, "op": "<=", "value": "€15,000"}
    created = team.admin.create_task("Choose an oven.", criteria=[{"text": "Cheap.", "rule": rule}])
    task = team.agent.task(created.id)
    created.upload(f"{name}.txt", OFFER + name.encode())
    cited = {"basis": "stated", "source": f"{name}.txt", "quote": "EUR 9,900"}
    task.add("claim", name, subject=name, field=name, value="€9,900", **cited)
    task.add("result", name, revision=1, selects=name, depends_on=["L1"])
    task.add("question", name, recommendation=name, default=name)
    return created


def test_a_half_written_message_outlasts_a_click_elsewhere(server, team, open_page):
    task = offer_read(team)
    page = open_page(f"{server.url}/tasks/{task.id}/")
    page.get_by_label("Message to the task").fill("How is")

    page.get_by_role("button", name="Take the default").click()

    expect(page.get_by_text("You answered with the default.")).to_be_visible()
    expect(page.get_by_label("Message to the task")).to_have_value("How is")
    task.post("/stop")


def test_a_chosen_file_outlasts_a_confirmation_and_one_too_large_is_not_sent(server, team, open_page, tmp_path):
    task = offer_read(team)
    task.upload("Birch.txt", OFFER)
    large, small = tmp_path / "large.pdf", tmp_path / "cedar.txt"
    small.write_text("Another offer.")
    with large.open("wb") as file:
        file.truncate(50_000_001)
    page = open_page(f"{server.url}/tasks/{task.id}/documents/")
    chooser = page.get_by_label("Files", exact=True)

    chooser.set_input_files(large)
    assert chooser.evaluate("input => input.validationMessage").startswith("This file is larger than 50 MB.")
    chooser.set_input_files(small)
    page.get_by_role("button", name="Confirm").click()
    expect(page.get_by_text("Your confirmation is saved.")).to_be_visible()
    page.get_by_label("None: it is a new document").check()
    page.get_by_role("button", name="Upload").click()

    expect(page.get_by_text("cedar.txt is added.")).to_be_visible()
    task.post("/stop")


@pytest.mark.parametrize("width", [320, 1280])
def test_no_page_of_a_buyers_scrolls_sideways_even_with_very_long_words(server, team, open_page, width):
    long = "w" * 190
    task = offer_read(team, long)
    page = open_page(server.url, viewport={"width": width, "height": 700})
    paths = ["", "?tab=records", "comparison/", "comparison/evidence/L1/", "documents/", "records/L1/"]

    def too_wide(*paths):
        return [
            path
            for path in paths
            if page.goto(f"{server.url}/tasks/{task.id}/{path}").status != 200
            or page.evaluate("document.documentElement.scrollWidth") > width
        ]

    at_first = too_wide(*paths, "documents/S1/withdraw/", f"comparison/cell/?candidate={long}&field={long}")
    task.upload(f"{long}.txt", OFFER)
    once_replaced = too_wide(*paths)

    task.post("/stop")
    assert (at_first, once_replaced) == ([], [])


def test_times_are_spelled_like_dates_and_a_fold_outlasts_a_confirmation(server, team, open_page):
    task = offer_read(team)
    cited = {"basis": "stated", "source": "Birch.txt", "quote": "EUR 9,900"}
    team.agent.task(task.id).add("claim", "List price.", subject="Birch", field="list price", value="€9,900", **cited)
    page = open_page(f"{server.url}/tasks/{task.id}/", locale="en-US")
    expect(page.locator("#answer time")).to_have_text(re.compile(r"^[1-9]\d? [A-Z][a-z]{2} \d{4}, \d\d:\d\d$"))

    page.get_by_role("link", name="Compare the candidates").click()
    page.get_by_text("Details without a rule").click()
    page.get_by_role("button", name="Confirm Birch: List price").click()

    expect(page.locator(".candidate details").get_by_text("Confirmed by")).to_be_visible()
    task.post("/stop")
