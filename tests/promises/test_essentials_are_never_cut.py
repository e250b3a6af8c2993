"""Essentials are never cut, the budget is never exceeded, and what is left out is counted."""

import re
from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st

from handoffs.rules.handover import compose
from handoffs.rules.kinds import REQUIREMENTS, kind_name
from handoffs.rules.lines import line_of
from handoffs.rules.tokens import estimate_tokens
from handoffs.rules.visible import one_line
from tests.support.briefs import brief_of, budgets, essential_drafts, facts_of, optional_drafts

RULE = "Never commit to main, " + "not even for a one-line fix, " * 20 + "whoever asks."


def flood(speaker, kind, count):
    speaker.post("/records", [{"kind": kind, "text": f"Row {n} of the sample looks fine."} for n in range(count)])


@settings(max_examples=120)
@given(st.lists(essential_drafts, max_size=6), st.lists(optional_drafts, max_size=25), budgets)
def test_any_records_give_a_handover_within_budget_that_holds_every_essential_or_none(essential, optional, budget):
    facts = facts_of(essential + optional)
    brief = brief_of(facts, budget)

    text = compose(brief).text

    lines = text.splitlines()
    needed = [line_of(fact, brief) for fact in facts[: len(essential)]]
    if not text:
        # The fixed lines, the headings and the count take the rest.
        assert estimate_tokens("\n".join(needed)) > 0.8 * budget - 220 or len("\n".join(needed).encode()) > 7500
        return
    assert estimate_tokens(text) <= budget
    assert len(text.encode()) <= 9000
    assert set(needed) <= set(lines)
    whole = [fact for fact in facts[: len(essential)] if fact.kind in REQUIREMENTS or fact.person]
    assert all(one_line(fact.text) in text for fact in whole)


@settings(max_examples=60)
@given(st.lists(optional_drafts, min_size=5, max_size=30), st.integers(150, 900))
def test_what_is_left_out_is_counted_exactly(drafts, budget):
    facts = facts_of(drafts)

    lines = compose(brief_of(facts, budget)).text.splitlines()

    shown = {line.split(" ")[0] for line in lines}
    missing = Counter(fact.kind for fact in facts if fact.ref not in shown)
    told = "".join(line for line in lines if line.startswith("Left out"))
    assert lines
    assert set(re.findall(r"\d+ [a-z ]+", told)) == {f"{n} {kind_name(kind, n)}" for kind, n in missing.items()}


def test_after_500_later_records_an_early_rule_is_there_word_for_word(cast):
    task = cast.new_task(constraints=[RULE])
    for kind in ("observation", "decision", "work", "hypothesis", "note"):
        flood(task.agent, kind, 100)

    handover = task.agent.get("/handover")

    assert f"\nC1 {RULE}\n" in handover["text"]
    assert handover["tokens"] <= 2000
    assert handover["omitted"] == 502 - sum(map(len, task.agent.sections().values()))
    assert ("over_budget", None) in task.agent.findings()


def test_essentials_that_do_not_fit_fail_loudly_and_leave_the_run_live(cast):
    task = cast.new_task(review="never")
    run = task.agent.start()
    run.add("constraint", RULE * 20)

    handoff = run.request()

    assert run.get("/handover").refusal == (409, "essentials_over_budget")
    assert (handoff["status"], handoff["text"], handoff["findings"][0]["severity"]) == ("pending", "", "blocker")
    assert task.reviewer.approve(handoff).refusal == (409, "blocked")
    assert task.agent.post("/runs", {"takeover": True}).refusal == (409, "needs_review")
    assert task.agent.runs() == ["live"]

    run.do("close", "C1")
    assert (run.request()["status"], task.agent.runs()) == ("approved", ["ended"])


def test_no_token_budget_lifts_the_limit_on_bytes(cast):
    task = cast.new_task(handover_tokens=100_000)
    flood(task.agent, "observation", 400)

    assert 8500 < len(task.agent.handover().encode()) <= 9000
    task.buyer.revise(add=[{"kind": "constraint", "text": "界" * 3000}])
    assert "at most 9,000" in task.agent.get("/handover").body["detail"]


def test_a_flood_of_observations_pushes_out_no_decision_failed_attempt_or_persons_record(task):
    task.agent.add("decision", "Use the saved sample.")
    task.agent.do("refute", task.agent.add("hypothesis", "The upgrade broke it."), evidence=[task.agent.check(1)])
    task.reviewer.add("observation", "The sample is from March.")
    flood(task.agent, "observation", 500)

    shown = {ref for refs in task.agent.sections().values() for ref in refs}

    assert {"D1", "H1", "K1", "O1"} <= shown


def test_the_next_check_keeps_what_it_separates_and_cites(task):
    flood(task.agent, "observation", 300)
    flood(task.agent, "hypothesis", 300)
    shown = {ref for refs in task.agent.sections().values() for ref in refs}
    hypothesis, observation = (next(f"{p}{n}" for n in range(1, 301) if f"{p}{n}" not in shown) for p in "HO")

    task.agent.add("next_check", "Map the field.", separates=[hypothesis], depends_on=[observation])

    assert {hypothesis, observation} <= {ref for refs in task.agent.sections().values() for ref in refs}
