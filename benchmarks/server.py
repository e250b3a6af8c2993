"""The server's speed targets, over real HTTP on loopback. Run with `python -m benchmarks.server`."""

import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

from benchmarks import histories
from benchmarks.measuring import Api, Result, interleaved_medians, milliseconds, on_both_setups
from tests.support.server import running_server

SHORT_HISTORY, LONG_HISTORY, LIVE_RECORDS = 100, 100_000, 10_000


@contextmanager
def own_server(team: bool) -> Iterator[Api]:
    with tempfile.TemporaryDirectory() as folder, running_server(folder, team=team) as server:
        yield Api(server.port, server.token("agent"), server.token("admin"))


def history_costs_nothing(team: bool) -> Result:
    # A database each: in a shared one, a scan of the whole table would slow both alike.
    with own_server(team) as first, own_server(team) as second:
        short, long = histories.LiveTask(first), histories.LiveTask(second)
        short.add_closed(SHORT_HISTORY)
        long.add_closed(LONG_HISTORY)
        small, large = interleaved_medians(200, short.time_generation, long.time_generation)
    return Result(
        f"Generating a handover, {LONG_HISTORY:,} closed records against {SHORT_HISTORY}",
        f"{milliseconds(large)} / {milliseconds(small)} = {large / small:.2f} (at most 1.5)",
        met=large <= 1.5 * small,
    )


def unchanged_handover_is_cheap(team: bool) -> Result:
    with own_server(team) as api:
        task = histories.LiveTask(api, live=LIVE_RECORDS)
        (generation,) = interleaved_medians(5, task.time_generation)
        handover, plain = interleaved_medians(
            500, lambda: api.call("GET", f"{task.path}/handover").seconds, lambda: api.call("GET", task.path).seconds
        )
    return Result(
        f"An unchanged handover over {LIVE_RECORDS:,} live records, against GET /tasks/T",
        f"{milliseconds(handover)} / {milliseconds(plain)} = {handover / plain:.2f} (at most 2); "
        f"the first read after a change takes {milliseconds(generation)}",
        met=handover <= 2 * plain,
    )


def replies_are_short(team: bool) -> Result:
    with own_server(team) as api:
        sizes = histories.LiveTask(api).reply_sizes()
    longest = max(sizes, key=sizes.__getitem__)
    return Result(
        f"The longest reply among {len(sizes)} kinds of write",
        f"{sizes[longest]} bytes, to {longest} (under 120)",
        met=sizes[longest] < 120,
    )


def measure(team: bool) -> Iterator[Result]:
    for benchmark in (history_costs_nothing, unchanged_handover_is_cheap, replies_are_short):
        yield benchmark(team)


if __name__ == "__main__":
    sys.exit(on_both_setups(measure))
