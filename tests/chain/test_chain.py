"""A purchase request passes through three scripted agents, and `kill -9` comes at every step.

Each chain here meets every point of its variant, one after another. `python -m benchmarks.resets` draws them at random.
"""

from dataclasses import replace

import pytest

from tests.chain import purchase, variants
from tests.chain.chain import ONCE, TIMED_OUT, Chain, play_all
from tests.chain.points import NEVER_SENT, STALE_DENIAL, STALE_DISPUTE
from tests.chain.stage import staged
from tests.chain.waves import play_wave

WITH_HANDOFFS = [variants.PULL, variants.PULL_CARELESS, variants.PULL_SOURCING, variants.A2A, variants.A2A_CARELESS]
LATE_RECEIPTS = {"before its receipt": STALE_DENIAL, "after its receipt": STALE_DISPUTE}


@pytest.fixture(scope="module")
def stage(tmp_path_factory):
    with staged(tmp_path_factory.mktemp("chain")) as stage:
        yield stage


@pytest.fixture(scope="module")
def played(stage):
    """All at once, since each often waits."""
    chains = {variant: Chain(stage, variant, variant.points) for variant in (*WITH_HANDOFFS, variants.ALONE)}
    chains |= {name: Chain(stage, variants.PULL_SOURCING, plan) for name, plan in LATE_RECEIPTS.items()}
    play_all(chains.values(), len(chains))
    return chains


@pytest.mark.parametrize("variant", WITH_HANDOFFS, ids=lambda variant: variant.name)
def test_killed_at_every_step_the_work_is_done_once_and_comes_back_whole(played, variant):
    chain = played[variant]
    assert (chain.resets, chain.outcome) == (variant.points, ONCE)
    assert bool(chain.repeats_refused) == variant.careless


@pytest.mark.parametrize("variant", [variants.PULL_CARELESS, variants.A2A_CARELESS], ids=["pulling", "A2A"])
def test_the_careless_coordinator_never_says_it_the_same_way_twice(played, variant):
    sent = [call for call in played[variant].coordinator.calls if call.step == "delegate"]
    (accepted,) = [call.body for call in sent if call.status == 201]
    repeat = next(call.body for call in sent if call.reply.get("code") == "already_delegated")
    assert [name for name in accepted if accepted[name] != repeat[name]] == ["to", "text"]


def test_the_sourcing_agent_looks_before_it_reports_what_a_killed_process_did(played):
    calls = played[variants.PULL_SOURCING].sourcing.calls
    receipts = {(call.step, call.body["text"]) for call in calls if call.path.endswith("/receipts")}
    assert receipts == {("deny", "Looked."), ("confirm", "Looked.")}


@pytest.mark.parametrize("when", LATE_RECEIPTS)
def test_a_late_receipt_of_the_first_attempt_says_nothing_of_the_second(played, when):
    chain = played[when]
    assert (chain.resets, chain.outcome) == (LATE_RECEIPTS[when], ONCE)
    assert [call.status for call in chain.sourcing.calls if call.step == "deny"] == [201, 409]


def test_on_a2a_alone_the_careless_coordinator_has_the_work_done_again_and_again(played):
    """The control: the journal does count repeats."""
    assert played[variants.ALONE].outcome == replace(ONCE, executions=6, delegations=())


def test_a_killed_sender_never_sends_twice_and_the_deadline_ends_what_it_never_sent(stage):
    points = variants.A2A_SENDER.points
    chains, kills = play_wave(stage, [[point] for point in points])

    assert (kills, [chain.resets for chain in chains]) == (1, [[point] for point in points])
    assert [chain.outcome for chain in chains] == [TIMED_OUT if point == NEVER_SENT else ONCE for point in points]
    stage.server.command("verify")


def test_a_changed_or_missing_detail_is_not_counted():
    request = purchase.request_for("PR-1")
    copy = request | {"quantity": float(request["quantity"]), "used_allowed": int(request["used_allowed"])}
    del copy["voltage"]
    assert (purchase.details_in(request, request), purchase.details_in(copy | {"item": "oven"}, request)) == (12, 9)
