"""A chain of three scripted agents under 1,000 seeded resets. Run with `python -m benchmarks.resets`.

A reset is one `kill -9`. It uses SQLite, or PostgreSQL and Redis if HANDOFFS_TEST_DATABASE is `postgresql`.
"""

import argparse
import sys
import tempfile
import time
from collections import Counter
from random import Random

from benchmarks import exchange
from benchmarks.measuring import Result
from tests.chain import points, variants
from tests.chain.chain import ONCE, TIMED_OUT, Chain, play_all
from tests.chain.points import COMMITTED, LATE, NEVER_SENT, Point
from tests.chain.stage import Stage, staged
from tests.chain.variants import Variant
from tests.chain.waves import play_wave

AT_ONCE = 4
MOST_IN_A_CHAIN = 10
MOST_OVERTAKING = 5
# Starting the worker again takes seconds, so it gets few of the resets. Each catches several chains.
SENDERS_SHARE = 0.02
AGENTS_KILLED = (variants.PULL, variants.PULL_CARELESS, variants.PULL_SOURCING, variants.A2A, variants.A2A_CARELESS)
_FINDING = Point("list", COMMITTED)


def _plans(random: Random, variant: Variant, resets: int) -> list[list[Point]]:
    plans = []
    while resets:
        drawn = random.choices(variant.points, k=min(resets, random.randint(1, MOST_IN_A_CHAIN)))
        delays = [random.randint(0, MOST_OVERTAKING) if point.moment == LATE else 0 for point in drawn]
        plans.append([point._replace(overtaken_by=delay) for point, delay in zip(drawn, delays, strict=True)])
        resets -= len(drawn)
    return plans


def kill_agents(stage: Stage, random: Random, variant: Variant, resets: int) -> list[Chain]:
    """A point may never come, as a second `delegate` after the first took effect. Further chains make up for those."""
    chains: list[Chain] = []
    while left := resets - _resets_in(chains):
        chains += play_all([Chain(stage, variant, plan) for plan in _plans(random, variant, left)], AT_ONCE)
    return chains


def kill_the_sender(stage: Stage, random: Random, resets: int) -> tuple[list[Chain], int]:
    """Waves with a chain at each point. A second kill catches some as the next worker looks for them, or polls."""
    chains: list[Chain] = []
    kills = 0
    while kills < resets:
        plans = [[point] for point in points.SENDER]
        for plan in plans if resets - kills > 1 else ():
            if plan[0].step == "delegate":
                plan.append(random.choice([_FINDING] if plan[0] == NEVER_SENT else [_FINDING, *points.SENDER[-2:]]))
        wave, more = play_wave(stage, plans)
        chains, kills = chains + wave, kills + more
        assert more, "No chain came to its point."
    return chains, kills


def _resets_in(chains: list[Chain]) -> int:
    return sum(len(chain.resets) for chain in chains)


def _figures(chains: list[Chain]) -> str:
    outcomes = [chain.outcome for chain in chains]
    repeats = [outcome.executions - 1 for outcome in outcomes if outcome.executions > 1]
    whole = sum((outcome.received, outcome.returned) == (12, 12) for outcome in outcomes)
    return (
        f"{sum(repeats)} duplicate executions{f' in {len(repeats)} chains' if repeats else ''}; "
        f"12 of 12 details there and back in {whole} of {len(chains)} chains; "
        f"{sum(outcome.left_waiting for outcome in outcomes)} parents left waiting"
    )


def report(variant: Variant, chains: list[Chain], resets: int) -> Result:
    """A message that never left can only time out, so those chains are told apart."""
    never_sent = [chain for chain in chains if variant == variants.A2A_SENDER and NEVER_SENT in chain.resets]
    lines = [_figures(chains)]
    if variant.careless:
        lines[0] += f"; {sum(chain.repeats_refused for chain in chains)} repeats refused"
    if never_sent:
        timed_out = sum(chain.outcome == TIMED_OUT for chain in never_sent)
        lines.append(
            f"in {len(never_sent)} chains the message was lost after the worker had committed to it; {timed_out} of "
            "those were never executed, stayed unknown, and ended at the deadline with both parents told of a failure"
        )
    lines.append(f"caught at: {_tally(chains)}")
    odd = [chain for chain in chains if chain.outcome != (TIMED_OUT if chain in never_sent else ONCE)]
    lines += [f"after {[(str(point), point.overtaken_by) for point in one.resets]}: {one.outcome}" for one in odd]
    return Result(f"{variant.name}, {resets} resets", "\n          ".join(lines), met=not odd)


def _tally(chains: list[Chain]) -> str:
    met = Counter(str(point) for chain in chains for point in chain.resets)
    return ", ".join(f"{point} {times}" for point, times in sorted(met.items()))


def run(stage: Stage, seed: int, resets: int) -> bool:
    senders = max(1, round(resets * SENDERS_SHARE))
    share, extra = divmod(resets - senders, len(AGENTS_KILLED))
    results, played = [], {}
    for at, variant in enumerate(AGENTS_KILLED):
        played[variant] = kill_agents(stage, Random(f"{seed} {variant.name}"), variant, share + (at < extra))
        results.append(report(variant, played[variant], _resets_in(played[variant])))
        print(results[-1], flush=True)
    played[variants.A2A_SENDER], kills = kill_the_sender(stage, Random(seed), senders)
    results.append(report(variants.A2A_SENDER, played[variants.A2A_SENDER], kills))
    print(results[-1], f"In all: {_figures([chain for chains in played.values() for chain in chains])}", sep="\n")

    rare = [Chain(stage, variants.PULL_SOURCING, plan).play() for plan in (points.STALE_DENIAL, points.STALE_DISPUTE)]
    results.append(report(variants.PULL_SOURCING, rare, _resets_in(rare)))
    print("Two more chains, in orders that are too rare to leave to chance", results[-1], sep="\n")

    # The very same plans. It has no `take` or `start`, so it meets fewer of their points.
    alone = play_all([Chain(stage, variants.ALONE, chain.plan) for chain in played[variants.A2A_CARELESS]], AT_ONCE)
    print(f"{variants.ALONE.name}, {_resets_in(alone)} resets: {_figures(alone)}", flush=True)
    return all(result.met for result in results)


def main() -> int:
    line = argparse.ArgumentParser(description=__doc__)
    line.add_argument("--resets", type=int, default=1000, help="0 measures only the bytes (default: %(default)s)")
    line.add_argument("--seed", type=int, default=1, help="(default: %(default)s)")
    args, began = line.parse_args(), time.monotonic()
    with tempfile.TemporaryDirectory() as folder, staged(folder) as stage:
        results, further = exchange.measure(stage)
        print("Bytes, against A2A alone", *results, *(f"        {figure}" for figure in further), sep="\n", flush=True)
        print(f"{args.resets:,} resets from seed {args.seed}. The agents are scripted: no model is in them.")
        survived = args.resets <= 0 or run(stage, args.seed, args.resets)
        print(stage.server.command("verify"), f"It took {time.monotonic() - began:.0f} s.")
    return int(not (survived and all(result.met for result in results)))


if __name__ == "__main__":
    sys.exit(main())
