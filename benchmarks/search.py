"""What a search and its index cost. Run with `python -m benchmarks.search`."""

import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import mean
from urllib.parse import quote

from benchmarks.measuring import Api, Result, interleaved_medians, milliseconds, on_both_setups
from tests.support.server import HANDOFFS, Server, altered, running_server

OWN_STEPS, OTHER_STEPS, OUTPUT = 1_000, 20_000, 2_000
SEARCHES = {"an id": "job-42", "a common word": "import", "one character": "猫", "no match": "zebra/crossing"}
_BATCH = 500
# Tool output is mostly code, so the steps hold pieces of this project's.
_CODE = "".join(path.read_text() for path in sorted(Path(__file__).parents[1].glob("handoffs/[rw]*/**/*.py")))
_WAITING = """
from handoffs.config.startup import disconnect, load_django
load_django()
import time
from handoffs.models import SearchEntry
while SearchEntry.objects.filter(indexed=False).exists():
    time.sleep(0.5)
disconnect()
"""


class History:
    """A task in which one step of each hundred holds the rare words."""

    def __init__(self, api: Api, steps: int) -> None:
        self.api, self.chance = api, random.Random(1)
        self.path = f"/tasks/{api.call('POST', '/tasks', {'goal': 'Export every row.'}, as_admin=True)['id']}"
        self.run = api.call("POST", f"{self.path}/runs")["run"]
        for first in range(0, steps, _BATCH):
            self.add([self.step(rare=number % 100 == 0) for number in range(first, first + _BATCH)])

    def step(self, *, rare: bool = False) -> dict[str, str]:
        at = self.chance.randrange(len(_CODE) - OUTPUT)
        return {"tool": "Bash", "input": "qsub job-42 猫の写真" if rare else "cat", "output": _CODE[at : at + OUTPUT]}

    def add(self, steps: list[dict[str, str]]) -> float:
        return self.api.call("POST", f"{self.path}/steps", steps, run=self.run).seconds

    def time_search(self, words: str) -> float:
        return self.api.call("GET", f"{self.path}/search?limit=20&q={quote(words)}").seconds


@contextmanager
def own_server(team: bool, *, indexed: bool = True) -> Iterator[tuple[Server, Api]]:
    with tempfile.TemporaryDirectory() as folder:
        executable = HANDOFFS if indexed else altered(folder, "benchmarks.unindexed_server")
        with running_server(folder, team=team, executable=executable) as server:
            yield server, Api(server.port, server.token("agent"), server.token("admin"))


def wait_for_index(server: Server) -> None:
    subprocess.run([sys.executable, "-c", _WAITING], env=server.env, check=True, timeout=1800)


def other_tasks_cost_nothing(team: bool) -> Iterator[Result]:
    with own_server(team) as (first, quiet), own_server(team) as (second, busy):
        alone, among = History(quiet, OWN_STEPS), History(busy, OWN_STEPS)
        started = time.monotonic()
        large = History(busy, OTHER_STEPS)
        wait_for_index(first)
        wait_for_index(second)
        yield Result(f"Writing and indexing {OTHER_STEPS:,} steps", f"{time.monotonic() - started:.0f} s", met=True)
        for name, words in SEARCHES.items():
            timers = (partial(history.time_search, words) for history in (alone, among, large))
            little, much, own = interleaved_medians(100, *timers)
            yield Result(
                f"Searching {OWN_STEPS:,} steps for {name}, beside {OTHER_STEPS:,} of another task against none",
                f"{milliseconds(much)} / {milliseconds(little)} = {much / little:.2f} (at most 1.5); "
                f"searching those {OTHER_STEPS:,} takes {milliseconds(own)}",
                met=much <= 1.5 * little,
            )


def indexing_adds_little(team: bool) -> Result:
    """By the mean, which counts the writes that meet the job at work. They come far faster than an agent's."""
    with own_server(team) as (_, indexed), own_server(team, indexed=False) as (_, plain):
        histories = History(indexed, 0), History(plain, 0)
        rounds = [[history.add([history.step()]) for history in histories] for _ in range(1_000)]
    slower, faster = map(mean, zip(*rounds[10:], strict=True))
    return Result(
        f"Writing a step of {OUTPUT:,} characters, with the index against without",
        f"{milliseconds(slower)} / {milliseconds(faster)} = {slower / faster:.2f} (at most 1.2)",
        met=slower <= 1.2 * faster,
    )


def measure(team: bool) -> Iterator[Result]:
    yield indexing_adds_little(team)
    yield from other_tasks_cost_nothing(team)


if __name__ == "__main__":
    sys.exit(on_both_setups(measure))
