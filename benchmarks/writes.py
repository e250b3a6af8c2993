"""Writes a second, against a minimal Django endpoint on the same kind of database.

Run with `python -m benchmarks.writes [ROUNDS]`.
"""

import secrets
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import count

from benchmarks.measuring import Api, Result, interleaved_medians, on_both_setups
from benchmarks.search import wait_for_index
from tests.support import services
from tests.support.server import ROOT, Server, running_server

AGENTS, BURST, BATCH = 4, 100, 100
SHARE_OF_FLOOR, BATCH_GAIN = 0.6, 20
_numbers = count()


def record() -> dict[str, str]:
    return {"kind": "observation", "text": f"The saved reply for day {next(_numbers)} has its rows under 'data'."}


def step() -> list[dict[str, str]]:
    word = "".join(chr(ord("k") + int(digit)) for digit in str(next(_numbers)))
    return [{"tool": "shell", "input": f"grep -rn {word} export/", "output": f"export/reader.py:41: rows = {word}"}]


class Agent:
    """With a connection and a task of its own."""

    def __init__(self, api: Api, task: str, run: str = "") -> None:
        self.api, self.task, self.run = api, task, run

    def post(self, route: str, body: Callable[[], object], times: int) -> None:
        for _ in range(times):
            key = secrets.token_hex(16) if self.run else ""
            self.api.call("POST", f"/tasks/{self.task}/{route}", body(), run=self.run, key=key)


@contextmanager
def floor(team: bool) -> Iterator[list[Agent]]:
    with ExitStack() as stack:
        url = stack.enter_context(services.scratch_database()) if team else ""
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        server = Server(folder, PYTHONPATH=str(ROOT), HANDOFFS_DATABASE_URL=url)
        stack.callback(server.close)
        server.start("serve", [sys.executable, "-m", "benchmarks.minimal_endpoint", str(server.port)])
        services.eventually(lambda: services.listening(server.port))
        yield [Agent(Api(server.port, "made-up", ""), str(number)) for number in range(AGENTS)]


def agents_of(server: Server, token: str, *, in_run: bool) -> Iterator[Agent]:
    for _ in range(AGENTS):
        api = Api(server.port, token, "")
        task = api.call("POST", "/tasks", {"goal": "Export every row."})["id"]
        yield Agent(api, task, api.call("POST", f"/tasks/{task}/runs")["run"] if in_run else "")


def measure(rounds: int, team: bool) -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as folder, running_server(folder, team=team) as server, floor(team) as minimal:
        token = server.token("agent")
        plain, running = (list(agents_of(server, token, in_run=in_run)) for in_run in (False, True))

        def burst(agents: list[Agent], route: str, body: Callable[[], object], times: int = BURST) -> float:
            """Seconds for each request. The indexing that it leaves is waited out, so that it slows no other burst."""
            began = time.perf_counter()
            with ThreadPoolExecutor(AGENTS) as pool:
                list(pool.map(lambda agent: agent.post(route, body, times), agents))
            seconds = time.perf_counter() - began
            wait_for_index(server)
            return seconds / (times * AGENTS)

        least, single, *others, batch = interleaved_medians(
            rounds,
            partial(burst, minimal, "records", record),
            partial(burst, plain, "records", record),
            partial(burst, running, "records", record),
            partial(burst, running, "steps", step),
            partial(burst, plain, "records", lambda: [record() for _ in range(BATCH)], 15),
        )
    names = ("A record", "A record in a run, with an idempotency key", "A step, likewise")
    for name, seconds in zip(names, (single, *others), strict=True):
        figures = f"{1 / seconds:,.0f} a second against {1 / least:,.0f}: {least / seconds:.0%}"
        yield Result(name, f"{figures} (at least {SHARE_OF_FLOOR:.0%})", least / seconds >= SHARE_OF_FLOOR)
    gain = BATCH * single / batch
    figures = f"{BATCH / batch:,.0f} records a second, {gain:.1f} times as many (at least {BATCH_GAIN})"
    yield Result(f"Batches of {BATCH}", figures, gain >= BATCH_GAIN)


if __name__ == "__main__":
    sys.exit(on_both_setups(partial(measure, int(sys.argv[1]) if sys.argv[1:] else 15)))
