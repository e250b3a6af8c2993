import random

import pytest

from handoffs.web.snapshots.sides import side_by_side
from tests.support.forms import PageForm
from tests.support.pages import words


@pytest.fixture
def run(task):
    run = task.agent.start()
    run.post("/snapshots", {"text": "The plan.\nSubmit once.\u202e", "max_steps": 2})
    return run


def page(task):
    return f"/tasks/{task.id}/snapshots/Z1/"


def fates(response):
    return {fate["name"]: [row.fact.ref for row in fate["rows"]] for fate in response.context["fates"]}


def test_it_is_set_beside_a_pasted_memory_else_the_agents_else_a_later_snapshot(rita, task, run):
    assert "no later memory" in rita.read(page(task))
    run.post("/snapshots", {"text": "The plan.\nSubmit twice."})
    assert b"Submit <ins>twice" in rita.get(page(task)).content
    run.post("/snapshots/Z1/diff", {"text": "The plan.\nSubmit <thrice>"})
    assert b"&lt;thrice&gt;</ins>" in rita.get(page(task)).content

    pasted = PageForm(rita.get(page(task)), "text").send(text="The plan.")

    assert b"<del>Submit once.\\u202e</del>" in pasted.content
    assert "thrice" in rita.read(page(task))
    assert rita.post(page(task), {"text": "é" * 500_001}).status_code == 422


def test_a_recovery_sets_aside_what_the_page_said_and_its_review_shows_the_snapshot(rita, task, run):
    for kind in ("hypothesis", "observation", "decision", "note"):
        run.add(kind, "Later.")
    task.reviewer.do("pin", "M1")
    assert "only a lead can recover now" in rita.read(page(task))
    run.step(2)
    assert fates(rita.get(page(task))) == {"at_stake": ["H1", "D1"], "staying": ["O1", "M1"]}

    review = words(rita.do(f"/tasks/{task.id}/records/Z1/recover/?back=snapshot", text="It hung."))

    assert "The run reads this snapshot, in the agent's words: The plan. Submit once.\\u202e 2 later records" in review
    assert fates(rita.get(page(task))) == {"set_aside": ["H1", "D1"], "staying": ["O1", "M1", "V1"]}


def test_a_clock_that_ran_out_is_released_from_the_inbox(rita, task, run):
    run.step(2)
    assert rita.get("/").context["turns"][0][1][0].url == page(task)
    assert "clock ran out" in rita.read(f"/tasks/{task.id}/snapshots/")

    after = words(rita.do(f"/tasks/{task.id}/records/Z1/release/?back=snapshot"))

    assert ("By rita. It no longer holds" in after, "Back to the inbox" in after) == (True, True)


@pytest.mark.parametrize("end", ["\n", " "], ids=["many lines", "one line"])
def test_a_megabyte_makes_small_pages(ada, task, end):
    run, text = task.agent.start(), "".join(f"{n:>48} a{end}" for n in range(19_000))
    run.post("/snapshots", {"text": text})
    run.post("/snapshots/Z1/diff", {"text": text.replace("0 a", "0 b")})
    assert len(ada.get(page(task)).content) < 60_000
    assert "18999 a" in ada.read(f"{page(task)}?tab=text&page=20")

    review = ada.do(f"/tasks/{task.id}/records/Z1/recover/", text="It hung.")

    assert "These are the first 20,000 of its 969,000 characters." in words(review)


def test_the_sides_lose_no_line_and_mark_what_the_server_counts():
    chance = random.Random(1)
    for _ in range(300):
        before, after = ([chance.choice("abcd") for _ in range(chance.randrange(8))] for _ in range(2))

        sides = side_by_side("\n".join(before), "\n".join(after))

        assert [pair.before for pair in sides.pairs if pair.before] == before
        assert [pair.after for pair in sides.pairs if pair.after] == after
        assert sum(bool(pair.changed and pair.after) for pair in sides.pairs) == sides.added
