"""Stale work is refused; unaffected work is kept."""

import random
from collections import Counter
from functools import partial

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext

from tests.support.database import ledger_problems, unchanged
from tests.support.races import together
from tests.support.suppliers import CRITERIA, move_deadline, read_offers

STALE = (409, "stale_result")


@pytest.fixture
def task(cast):
    yield cast.new_task("Choose a supplier.", criteria=CRITERIA, constraints=["No calls."], budget={"steps": 50})
    assert ledger_problems() == []


def finished_work(task, text, *evidence, **fields):
    ref = task.agent.add("work", text, **fields)
    assert task.agent.do("done", ref, evidence=list(evidence))["status"] == "done"
    return ref


def test_a_new_deadline_outdates_the_ranking_and_keeps_the_prices(task):
    read = read_offers(task)
    ranking = task.agent.result(selects="Alder", depends_on=read.claims)["ref"]
    extract, rank = finished_work(task, "Extract.", *read.claims), finished_work(task, "Rank.", ranking)

    with unchanged():
        preview = move_deadline(task, preview=True)
    real = move_deadline(task)

    assert preview.body == real.body == {"revision": 2, "invalidated": [ranking, rank], "eligible": ["Birch"]}
    assert task.agent.statuses("claim") == dict.fromkeys(read.claims, "current")
    assert task.agent.statuses("work") == {extract: "done", rank: "open"}
    assert (task.agent.get()["budget"], task.agent.record("R2")["status"]) == ({"steps": 50}, "current")
    assert task.agent.sections()["Stale results and missing sources"] == [ranking]
    assert task.agent.findings() == [("stale_result", ranking)]
    assert task.agent.line(ranking) == (
        "X1 [stale result, to be replaced; made for revision 1; rests on L1, L2, L3, L4; "
        "the requirements changed in revision 2; agent] The ranking. | Selects: Alder"
    )


def test_a_revision_keeps_who_asked_where_and_what_it_superseded(task, clock):
    request = task.lead.post("/messages", {"text": "Move the deadline to 15 September."})["ref"]
    ranking = task.agent.result()["ref"]
    move_deadline(task, source="Lee, by mail", message=request, remove=["C1"], budget={"steps": 80})

    assert task.agent.get("/revisions")["items"] == [
        {
            "revision": 2,
            "by": "bea",
            "at": "2027-03-01T09:00:00Z",
            "source": "Lee, by mail",
            "message": request,
            "edits": [{"old": "C1", "new": None}, {"old": "R1", "new": "R3"}],
            "was": {"budget": {"steps": 50}},
            "invalidated": [ranking],
        }
    ]


@pytest.mark.django_db(transaction=True)
def test_of_revisions_made_at_once_one_wins(task):
    def revise(day):
        body = {"base_revision": 1, "source": "a test", "replace": [{"ref": "R1", "text": f"By day {day}."}]}
        return task.buyer.post("/revisions", body)

    replies = together(*(partial(revise, day) for day in range(8)))

    assert Counter(reply.refusal for reply in replies) == {(201, None): 1, (409, "stale_revision"): 7}
    assert task.agent.statuses("criterion") == {"R1": "superseded", "R2": "current", "R3": "current"}


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("attempt", range(4))
def test_a_result_that_races_a_revision_is_never_left_current(task, attempt):
    together(partial(task.agent.result), partial(move_deadline, task))

    assert task.agent.statuses("result") in ({"X1": "stale"}, {"X1": "rejected"})


def test_old_rankings_stay_on_record_and_one_work_item_asks_for_a_new_one(task):
    read = read_offers(task)
    move_deadline(task)

    assert [task.agent.result(selects="Alder", depends_on=read.claims).refusal for _ in range(3)] == [STALE] * 3
    assert task.agent.statuses("result") == dict.fromkeys(["X1", "X2", "X3"], "rejected")
    assert task.agent.record("X1")["depends_on"] == sorted(read.claims)
    assert task.agent.line("W1") == (
        "W1 [open; by Handoffs] Evaluate again, and file a result for the present revision."
    )
    assert task.agent.post("/finish").refusal == (409, "wrong_state")

    assert task.agent.result(2, selects="Alder").refusal == (409, "not_eligible")
    assert task.agent.result(2, selects="birch")["status"] == "current"
    assert task.agent.statuses("work") == {"W1": "done"}
    assert task.agent.result(1).refusal == STALE
    assert task.agent.statuses("work") == {"W1": "open"}


@pytest.mark.parametrize(
    ("change", "whole", "listed"),
    [
        ({"add": [{"kind": "criterion", "text": "Quiet."}]}, "stale", "current"),
        ({"add": [{"kind": "constraint", "text": "No mail."}]}, "stale", "current"),
        ({"replace": [{"ref": "G1", "text": "Choose two."}]}, "stale", "current"),
        ({"remove": ["R1"]}, "stale", "current"),
        ({"remove": ["R2"]}, "stale", "stale"),
        ({"budget": {"steps": 90}}, "current", "current"),
        ({"add": [{"kind": "permission", "verb": "mail.send", "effect": "allow"}]}, "current", "current"),
    ],
)
def test_a_result_fares_the_same_whether_it_came_before_the_revision_or_after(task, change, whole, listed):
    narrow = {"scope": "listed", "depends_on": [task.agent.add("decision", "Net prices.", depends_on=["R2"])]}
    task.agent.result(**narrow)
    task.agent.result()

    task.buyer.revise(**change)
    assert task.agent.statuses("result") == {"X1": listed, "X2": whole}

    late = [task.agent.result(**narrow).status, task.agent.result().status]
    assert late == [201 if status == "current" else 409 for status in (listed, whole)]


def test_saying_the_new_revision_does_not_save_a_result_that_rests_on_the_old_rule(task):
    decision = task.agent.add("decision", "Rank by the deadline.", depends_on=["R1"])
    move_deadline(task)

    refused = task.agent.result(2, depends_on=[decision])

    assert refused.refusal == STALE
    assert "It rests on the criterion R1, which was replaced." in refused.body["detail"]
    assert task.agent.result(3).invalid == ["revision"]


def test_a_list_with_a_stale_result_saves_nothing_else(task):
    move_deadline(task)
    note = {"kind": "note", "text": "Done."}
    result = {"kind": "result", "text": "Alder.", "depends_on": ["M1", "R2"]}

    assert task.agent.post("/records", [note, result | {"revision": 1}]).refusal == STALE
    assert (task.agent.statuses("note"), task.agent.record("X1")["depends_on"]) == ({}, ["R2"])
    assert task.agent.post("/records", [note, result | {"revision": 2}])["refs"] == ["M1", "X2"]


def test_a_task_is_finished_only_once_its_stale_result_is_replaced(task):
    task.agent.result()
    task.agent.post("/finish")
    move_deadline(task)

    assert task.agent.get()["state"] == "active"
    assert [speaker.post("/finish").refusal for speaker in (task.agent, task.buyer)] == [(409, "wrong_state")] * 2
    assert task.buyer.do("accept", "X1").refusal == STALE

    task.agent.result(2)
    assert task.agent.statuses("result") == {"X1": "superseded", "X2": "current"}
    assert [speaker.do("accept", "X2").status for speaker in (task.agent, task.reviewer)] == [403, 403]
    assert task.buyer.do("accept", "X2").body == {"ref": "X2", "status": "current", "state": "done"}
    assert task.agent.do("close", "X2").refusal == (403, "forbidden")

    move_deadline(task, "2027-09-01", "R3")
    assert task.agent.result(3, supersedes="X2")["status"] == "current"


def test_work_that_a_result_rests_on_is_reopened_unless_it_has_other_evidence(task):
    read = read_offers(task)
    extract, rank = finished_work(task, "Extract.", *read.claims), finished_work(task, "Rank.")
    aside = finished_work(task, "Tidy up.")
    task.agent.result(depends_on=[extract, rank])

    move_deadline(task)

    assert task.agent.statuses("work") == {extract: "done", rank: "open", aside: "done"}
    assert task.agent.do("done", rank, evidence=["X1"]).invalid == ["evidence"]


def test_a_live_run_is_told_at_its_next_step(task):
    run = task.agent.start()
    run.result()
    move_deadline(task)

    assert run.step()["notices"] == [
        "The requirements are now at revision 2. Read `handoffs handover` before going on.",
        "X1 is now stale. The requirements changed in revision 2.",
    ]


@pytest.mark.parametrize(
    ("basis", "shake"),
    [
        ({"kind": "hypothesis", "text": "H."}, lambda task, ref: task.reviewer.do("refute", ref, reason="No.")),
        ({"kind": "file", "path": "a", "digest": "1"}, lambda task, ref: task.agent.do("recheck", ref, digest="2")),
        ({"kind": "decision", "text": "D."}, lambda task, ref: task.agent.add("decision", "E.", supersedes=ref)),
        ({"kind": "observation", "text": "O."}, lambda task, ref: task.agent.do("close", ref)),
        (
            {"kind": "question", "text": "Q?", "default": "Yes", "deadline": "2020-01-01T00:00:00Z"},
            lambda task, ref: task.buyer.do("answer", ref, text="No"),
        ),
    ],
)
def test_a_result_goes_stale_when_anything_under_it_falls(task, basis, shake):
    ref = task.agent.post("/records", basis)["ref"]
    task.agent.result(depends_on=[ref])
    task.agent.result(depends_on=[task.agent.add("note", "Apart.")])

    shake(task, ref)

    assert task.agent.statuses("result") == {"X1": "stale", "X2": "current"}


def test_rewording_or_building_on_the_record_replaced_outdates_nothing(task):
    task.agent.result(depends_on=[task.agent.add("decision", "Net prcies.")])
    task.reviewer.do("reword", "D1", text="Net prices.")
    assert task.agent.statuses("result") == {"X1": "current"}

    assert task.agent.result(depends_on=["X1"], supersedes="X1")["status"] == "current"
    assert task.agent.statuses("result") == {"X1": "superseded", "X2": "current"}


@pytest.mark.parametrize("seed", range(5))
def test_exactly_the_results_above_the_changed_criterion_go_stale(task, seed):
    chance, under, drafts = random.Random(seed), {"R1": {"R1"}, "R2": {"R2"}}, []
    counts = Counter()
    for _ in range(60):
        prefix, draft = chance.choice([("D", {"kind": "decision"}), ("X", {"kind": "result", "revision": 1})])
        counts[prefix] += 1
        inputs = chance.sample(sorted(under), chance.choice([1, 1, 2]))
        under[f"{prefix}{counts[prefix]}"] = set().union(*(under[ref] for ref in inputs))
        drafts.append(draft | {"text": "t", "depends_on": inputs} | ({"scope": "listed"} if prefix == "X" else {}))
    assert task.agent.post("/records", drafts).status == 201
    expected = [ref for ref, roots in under.items() if ref[0] == "X" and "R1" in roots]

    assert move_deadline(task, preview=True)["invalidated"] == move_deadline(task)["invalidated"] == expected
    assert [ref for ref, status in task.agent.statuses("result").items() if status == "stale"] == expected


def test_a_long_chain_takes_as_many_queries_as_a_short_one(task):
    def queries(length):
        chain = [
            {"kind": "result", "text": "t", "revision": 1, "scope": "listed", "depends_on": [f"X{n}" if n else "R1"]}
            for n in range(length)
        ]
        with transaction.atomic():
            task.agent.post("/records", chain)
            with CaptureQueriesContext(connection) as made:
                assert len(move_deadline(task)["invalidated"]) == length
            transaction.set_rollback(True)
        return len(made)

    assert queries(2) == queries(600)


@pytest.mark.parametrize("kind", ["decision", "note", "observation"])
def test_no_record_in_between_hides_what_has_fallen(task, kind):
    read = read_offers(task)
    between = task.agent.add(kind, "In between.", depends_on=["R1"])
    total = task.agent.add("claim", "A total.", basis="calculated", depends_on=[read.prices["Alder"], between])
    move_deadline(task)

    assert task.agent.do("recheck", total)["status"] == "needs_review"
    assert [task.agent.result(2, depends_on=[ref]).refusal for ref in (between, total)] == [STALE] * 2


def test_closing_work_or_superseding_a_result_does_not_cut_the_chain(task):
    work = task.agent.add("work", "Rank.", depends_on=["R1"])
    task.agent.result(scope="listed", depends_on=[work])
    task.agent.do("close", work)

    assert move_deadline(task)["invalidated"] == ["X1"]
    assert task.agent.result(scope="listed", depends_on=["X1"], supersedes="X1").refusal == STALE


def test_work_redone_for_the_new_rule_can_be_rested_on(task):
    work = finished_work(task, "Rank.", depends_on=["R1"])
    move_deadline(task)
    task.agent.do("done", work)
    task.buyer.revise(budget={"steps": 90})

    assert task.agent.result(2, depends_on=[work])["status"] == "current"


def test_an_agent_cannot_finish_without_the_answer_that_it_owes(task):
    task.agent.result()
    move_deadline(task)
    retried = {"kind": "result", "text": "Alder.", "revision": 1}
    assert [task.agent.post("/records", retried, key="k").body["ref"] for _ in range(2)] == ["X2", "X2"]

    assert [task.agent.do("close", ref).status for ref in ("X1", "W1")] == [403, 403]
    assert task.agent.post("/records", {"kind": "note", "text": "t", "supersedes": "X1"}).status == 403
    assert task.agent.do("done", "W1").refusal == (409, "needs_evidence")
    task.buyer.do("close", "X1")
    task.agent.result(2, scope="listed", depends_on=["R2"])
    assert task.agent.post("/finish").refusal == (409, "wrong_state")

    task.agent.result(2)
    assert (task.agent.do("done", "W1")["status"], task.agent.post("/finish")["state"]) == ("done", "done")
    assert task.agent.result(2).refusal == (409, "wrong_state")


def test_any_number_of_stale_results_leaves_room_for_the_run_that_replaces_them(task):
    part = {"kind": "result", "text": "Part of the ranking. " * 30, "revision": 1, "scope": "listed"}
    task.agent.post("/records", [part | {"depends_on": ["R1"]}] * 100)
    whole = task.agent.result()["ref"]
    move_deadline(task)

    assert task.agent.sections()["Stale results and missing sources"] == ["X1", "X2", whole]


def test_a_reworded_result_is_not_the_one_that_was_accepted(task):
    task.buyer.do("accept", task.agent.result()["ref"])

    assert "accepted_by" not in task.agent.record(task.reviewer.do("reword", "X1", text="Buy Birch.")["ref"])
