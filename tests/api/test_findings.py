import pytest

HERE, ELSEWHERE = {"commit": "a" * 40}, {"commit": "a" * 40, "digest": "edited"}


def texts(task, code):
    return [finding["text"] for finding in task.agent.get("/handover")["findings"] if finding["code"] == code]


def test_a_plain_task_has_none(task):
    assert task.agent.findings() == []


def test_an_untested_belief_shows_without_evidence_and_counts_the_handoffs_it_has_survived(cast):
    task = cast.new_task(review="never")
    run = task.agent.start()
    ref = run.add("hypothesis", "The API is blocked.")
    assert texts(task, "untested_hypothesis") == ["“The API is blocked.” has no evidence."]

    for _ in range(5):
        ref = run.add("hypothesis", "The API is blocked.", supersedes=ref)
        run.request()
        run = task.agent.start()

    assert run.line(ref) == "H6 [hypothesis, open; no evidence; agent] The API is blocked."
    assert texts(task, "untested_hypothesis") == ["“The API is blocked.” has no evidence, and has survived 5 handoffs."]


def test_a_hypothesis_whose_evidence_is_closed_is_untested_again(task):
    task.agent.add("hypothesis", "A.", supported_by=[task.agent.add("observation", "Seen.")])
    assert task.agent.findings() == []

    task.agent.do("close", "O1")

    assert task.agent.findings() == [("untested_hypothesis", "H1")]


def test_an_observation_past_its_date_and_a_changed_file_are_found(clock, task):
    task.agent.add("observation", "Up.")
    task.agent.add("file", "The reader.", path="a.py", digest="d1")
    task.agent.check(0, workspace={"files": {"a.py": "d2"}})
    clock.advance(days=7)

    assert task.agent.findings() == [("file_changed", "F1"), ("expired_observation", "O1")]


@pytest.mark.parametrize(
    ("links", "why"),
    [
        ({"depends_on": ["H1"]}, "H1, which is refuted"),
        ({"depends_on": ["H2"]}, "H2, which K1 contradicts"),
        ({"separates": ["H1", "H2"]}, "H1, which is refuted"),
        ({"separates": ["H1", "H3"]}, None),
        ({"depends_on": ["H3"]}, None),
    ],
)
def test_a_next_check_that_rests_on_a_doubted_hypothesis_repeats_a_failure(task, links, why):
    task.agent.do("refute", task.agent.add("hypothesis", "A."), evidence=[task.agent.check(1)])
    task.agent.add("hypothesis", "B.", contradicted_by=["K1"])
    task.agent.add("hypothesis", "C.", supported_by=["K1"])

    task.agent.add("next_check", "Look.", **links)

    assert texts(task, "repeats_failed_attempt") == ([f"“Look.” rests on {why}."] if why else [])


def test_a_command_repeats_a_failure_only_on_the_workspace_where_it_failed(task):
    task.agent.check(1, workspace=HERE)
    task.agent.add("next_check", "Again.", command="pytest")
    assert task.agent.findings() == [("repeats_failed_attempt", "N1")]

    assert task.agent.request(workspace=ELSEWHERE)["findings"] == []


def test_a_failing_check_with_nothing_suggested_is_found(task):
    task.agent.check(1)
    assert texts(task, "no_next_check") == ["K1 is failing, and nothing says what to try next."]

    task.agent.add("next_check", "Read the sample.")

    assert task.agent.findings() == []


def test_three_attempts_without_a_better_result_stall_the_task_until_a_person_dismisses_it(cast):
    task = cast.new_task(check={"command": "pytest"})
    for command in ("pytest", "pytest", "ruff"):
        task.agent.check(1, command, score=3)
    assert task.agent.get()["stall"] is None

    task.agent.check(1, score=3)

    assert (task.agent.get()["stall"]["signal"], task.agent.get()["stall"]["refs"]) == ("plateau", ["K1", "K2", "K4"])
    assert task.agent.findings() == [("stalled", None), ("no_next_check", None)]
    assert task.agent.post("/dismiss-stall").refusal == (403, "forbidden")
    task.reviewer.post("/dismiss-stall")
    assert task.agent.findings() == [("no_next_check", None)]


def test_a_requirement_gone_since_the_last_approval_is_found_and_a_reworded_one_is_not(cast):
    task = cast.new_task(constraints=["Keep the columns.", "No commits to main."])
    task.agent.add("constraint", "No new dependencies.")
    task.reviewer.approve(task.agent.request())

    task.buyer.revise(remove=["C1"], replace=[{"ref": "C2", "text": "Never commit to main."}])
    task.agent.add("note", "Only an idea.", supersedes="C3")

    assert task.agent.findings() == [("requirement_removed", "C1"), ("requirement_removed", "C3")]


def test_a_spent_budget_is_found(cast):
    task = cast.new_task(budget={"steps": 1})

    task.agent.start().step()

    assert task.agent.findings() == [("budget_spent", None)]


def test_an_imported_task_without_a_goal_is_found(cast):
    imported = cast.buyer.post("/imports", {"name": "n.md", "records": [{"kind": "note", "text": "Half done."}]})

    assert cast.on(imported["task"]).agent.findings() == [("no_goal", None)]


def test_a_flood_gives_findings_for_every_record_shown_and_only_ten_left_out(task):
    task.agent.post("/records", [{"kind": "hypothesis", "text": f"Guess {n}."} for n in range(300)])

    shown = task.agent.sections()["Not facts: hypotheses, assumptions and defaults"]
    untested = {ref for code, ref in task.agent.findings() if code == "untested_hypothesis"}

    assert (set(shown) <= untested, len(untested)) == (True, len(shown) + 10)
