"""What the pages cost with 10,000 tasks and 1,000,000 events, against 1,000 and 100,000, on PostgreSQL.

Run with `python -m benchmarks.pages [TASKS]`.
"""

import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from statistics import mode

import psycopg

from benchmarks.measuring import Api, Result, interleaved_medians, milliseconds, missed
from benchmarks.search import wait_for_index
from benchmarks.writes import record, step
from tests.processes.wire import Visitor
from tests.support.server import ROOT, Server, altered, running_server

EVENTS_A_TASK, TARGET, ROUNDS = 100, 1.5, 40
# Every kind grows with the store: at 10,000 tasks, 3,000 runs are live and 3,000 things wait for a person.
MIX = ("finished",) * 4 + ("in review", "working", "stalled", "asking", "approved", "unstarted")
PAGES = {
    "The inbox": "/",
    "A review": "/tasks/{task}/handoffs/2/",
    "A task": "/tasks/{task}/",
    "The live and stalled runs": "/runs/",
    "A search": "/tasks/{task}/search/?q=rows",
    "The task list": "/tasks/",
}
# An empty list would be quick at any size.
_SHOWS = {"/runs/": b"Stalled: looping", "/tasks/{task}/search/?q=rows": b"<mark>rows</mark>"}
_ERROR = {"tool": "shell", "input": "make", "output": "error: no rule", "exit_code": 2}


def add_task(api: Api, kind: str) -> str:
    key: str = api.call("POST", "/tasks", {"goal": f"Export every row: {kind}."}, as_admin=True)["id"]
    path = f"/tasks/{key}"
    run = "" if kind == "unstarted" else api.call("POST", f"{path}/runs", {"lease": "1d"})["run"]

    def post(route: str, body: object = None) -> None:
        api.call("POST", path + route, body, run=run)

    for number in range(EVENTS_A_TASK - 4):
        post(*(("/steps", step()) if run and number % 4 else ("/records", record())))
    if kind == "finished":
        post("/finish")
    elif kind in ("in review", "approved"):
        handoff = api.call("POST", f"{path}/handoffs", run=run)
        if kind == "approved":
            api.call("POST", f"{path}/handoffs/2/approve", {"digest": handoff["digest"]}, as_admin=True)
    elif kind == "stalled":
        post("/steps", [_ERROR] * 4)
    elif kind == "asking":
        post("/records", {"kind": "question", "text": "Which day counts?"})
    return key


class Store:
    def __init__(self, server: Server, tasks: int) -> None:
        api = Api(server.port, server.token("agent"), server.token("admin", "ada"))
        # No run may fall silent while the other store is filled.
        api.call("PATCH", "/project/stalls", {"thresholds": {"silent_minutes": 1000}}, as_admin=True)
        self.url, self.task = server.url, [add_task(api, kind) for kind in MIX][MIX.index("in review")]
        wait_for_index(server)
        copying = [sys.executable, "-m", "benchmarks.crowding", str(tasks // len(MIX))]
        subprocess.run(copying, env=server.env, cwd=ROOT, check=True)
        with psycopg.connect(server.env["HANDOFFS_DATABASE_URL"]) as database:
            counts = "SELECT (SELECT count(*) FROM handoffs_task), (SELECT count(*) FROM handoffs_event)"
            print("{:,} tasks and {:,} events".format(*database.execute(counts).fetchall()[0]), flush=True)
        self.visitor = Visitor().follow_signin_link(server.command("signin", "ada"))
        self._queries: defaultdict[str, list[int]] = defaultdict(list)

    def queries(self, path: str) -> int:
        """The usual number: every few seconds, one page also looks at the heartbeats."""
        return mode(self._queries[path])

    def time_page(self, path: str) -> float:
        began = time.perf_counter()
        response, content = self.visitor.fetch(self.url + path.format(task=self.task))
        if (wanted := _SHOWS.get(path, b"Export every row")) not in content:
            raise SystemExit(f"{response.url} does not show {wanted.decode()}.")
        self._queries[path].append(int(response.headers["Queries"]))
        return time.perf_counter() - began


@contextmanager
def store(tasks: int) -> Iterator[Store]:
    with tempfile.TemporaryDirectory() as folder:
        counting = altered(folder, "benchmarks.counting_server")
        with running_server(folder, team=True, executable=counting) as server:
            yield Store(server, tasks)


def measure(tasks: int) -> Iterator[Result]:
    with store(tasks // 10) as small, store(tasks) as large:
        for name, path in PAGES.items():
            few, many = interleaved_medians(ROUNDS, partial(small.time_page, path), partial(large.time_page, path))
            times = f"{milliseconds(many)} / {milliseconds(few)} = {many / few:.2f} (at most {TARGET})"
            figures = f"{times}, in {large.queries(path)} and {small.queries(path)} queries"
            yield Result(name, figures, many <= TARGET * few and large.queries(path) == small.queries(path))


if __name__ == "__main__":
    sys.exit(missed(measure(int(sys.argv[1]) if sys.argv[1:] else 10_000)))
