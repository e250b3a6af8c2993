"""How soon the jobs expire overdue delegations. Run with `python -m benchmarks.deadlines`."""

import sqlite3
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from statistics import median

import psycopg

from benchmarks.measuring import Api, Result, on_both_setups
from tests.support.server import Server, running_server

MANY, SPREAD_SECONDS, SINGLES = 1000, 10, 20
MANY_WITHIN, SINGLE_WITHIN = 2.0, 1.5
_LOOK_EVERY = 0.02
_PATIENCE = 60
# Asked of the database, since the API shows an overdue delegation as expired whether or not a job has run.
_STILL_OPEN = "SELECT key FROM handoffs_task WHERE state = 'active' AND parent_id IS NOT NULL"

Run = tuple[str, str]
StillOpen = Callable[[], set[str]]


@contextmanager
def _watching(server: Server) -> Iterator[StillOpen]:
    if url := server.env.get("HANDOFFS_DATABASE_URL"):
        database = psycopg.connect(url, autocommit=True)
    else:
        database = sqlite3.connect(next((server.folder / "data").glob("*.sqlite3")))
    with closing(database):
        yield lambda: {key for (key,) in database.execute(_STILL_OPEN)}


def _parent(api: Api) -> Run:
    task = api.call("POST", "/tasks", {"goal": "Buy flour.", "constraints": ["Buy locally."]}, as_admin=True)["id"]
    return task, api.call("POST", f"/tasks/{task}/runs")["run"]


def _delegate(api: Api, parent: Run, deadlines: list[float]) -> dict[str, float]:
    task, run = parent
    asked = [
        {"to": "sourcing", "text": f"Get offer {number}.", "deadline": datetime.fromtimestamp(due, UTC).isoformat()}
        for number, due in enumerate(deadlines)
    ]
    children = api.call("POST", f"/tasks/{task}/delegations", asked, run=run)["items"]
    return {child["task"]: due for child, due in zip(children, deadlines, strict=True)}


def _delays(still_open: StillOpen, waiting: dict[str, float]) -> list[float]:
    """From each deadline until another connection sees the expiry committed."""
    if time.time() > min(waiting.values()):
        raise RuntimeError("The first deadline passed while the delegations were being made. Is the machine busy?")
    delays, give_up = [], max(waiting.values()) + _PATIENCE
    while waiting and time.time() < give_up:
        time.sleep(_LOOK_EVERY)
        ended = waiting.keys() - still_open()
        delays += [time.time() - waiting.pop(key) for key in ended]
    return sorted(delays) + [float("inf")] * len(waiting)


def _many(api: Api, still_open: StillOpen, subject: str, parents: int, *, signed_off: bool) -> Result:
    began = time.time()
    runs = [_parent(api) for _ in range(parents)]
    # Delegating and signing off take about twice as long as what has been done so far.
    first = time.time() + 3 * (time.time() - began) + 25
    deadlines = [first + SPREAD_SECONDS * number / MANY for number in range(MANY)]
    waiting: dict[str, float] = {}
    for number, (task, run) in enumerate(runs):
        waiting |= _delegate(api, (task, run), deadlines[number::parents])
        if signed_off:
            api.call("POST", f"/tasks/{task}/runs/{run}/end")
    delays = _delays(still_open, waiting)
    in_time = sum(delay <= MANY_WITHIN for delay in delays)
    return Result(
        f"{MANY:,} deadlines over {SPREAD_SECONDS} s, {subject}",
        f"{in_time / MANY:.1%} within {MANY_WITHIN:g} s; median {median(delays):.2f} s, "
        f"99th percentile {delays[MANY * 99 // 100 - 1]:.2f} s, longest {delays[-1]:.2f} s",
        met=in_time >= 0.99 * MANY,
    )


def _singles(api: Api, still_open: StillOpen) -> Result:
    # So far apart that each is alone, and at every phase of the sweep.
    first = time.time() + 5
    deadlines = [first + number * (2 + 1 / SINGLES) for number in range(SINGLES)]
    delays = _delays(still_open, _delegate(api, _parent(api), deadlines))
    figures = f"median {median(delays):.2f} s, longest {delays[-1]:.2f} s"
    return Result(f"A single deadline, {SINGLES} times", figures, met=delays[-1] <= SINGLE_WITHIN)


def measure(team: bool) -> Iterator[Result]:
    trials: list[Callable[[Api, StillOpen], Result]] = [
        _singles,
        lambda *both: _many(*both, "under one parent", 1, signed_off=False),
        lambda *both: _many(*both, "each under its own parent, whose run is live", MANY, signed_off=False),
        lambda *both: _many(*both, "each under its own parent, with a handoff waiting", MANY, signed_off=True),
    ]
    for trial in trials:
        with tempfile.TemporaryDirectory() as folder, running_server(folder, team=team) as server:
            api = Api(server.port, server.token("agent"), server.token("admin"))
            with _watching(server) as still_open:
                yield trial(api, still_open)


if __name__ == "__main__":
    sys.exit(on_both_setups(measure))
