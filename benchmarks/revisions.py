"""What a revision costs as the task and its effect grow tenfold. Run with `python -m benchmarks.revisions`."""

import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from benchmarks.histories import Draft
from benchmarks.measuring import WARM_UP_ROUNDS, Api, Result, interleaved_medians, milliseconds, on_both_setups
from tests.support.server import altered, running_server

SMALL, LARGE = 1_000, 10_000
CRITERIA = CHAIN_LENGTH = 10
MOST_TIMES_AS_LONG, MOST_TIMES_AS_MANY_QUERIES = 20, 2


def _criterion(number: int, limit: int) -> Draft:
    rule = {"field": f"cost {number}", "op": "<=", "value": limit}
    return {"text": f"Part {number} costs at most {limit}.", "rule": rule}


def _link(depth: int, criterion: int, chain: int, below: str) -> Draft:
    """Calculated claims, the last of them a cell of the comparison, and a result on top."""
    link = {"text": f"Step {depth} for part {criterion} of offer {chain}.", "depends_on": [below]}
    if depth == CHAIN_LENGTH:
        return link | {"kind": "result", "scope": "listed", "revision": 1}
    cell = {"subject": f"Offer {chain}", "field": f"cost {criterion}", "value": 50} if depth == CHAIN_LENGTH - 1 else {}
    return link | {"kind": "claim", "basis": "calculated"} | cell


class ChainedTask:
    """A tenth of its records rest on each criterion, in chains. Each real revision replaces the next criterion."""

    def __init__(self, api: Api, size: int, handoff_open: bool) -> None:
        self.api, self.size, self.handoff_open = api, size, handoff_open
        self.revision, self.queries = 1, 0
        numbers = range(1, CRITERIA + 1)
        task = {"goal": "Choose an offer.", "review": "always", "criteria": [_criterion(n, 100) for n in numbers]}
        self.path = f"/tasks/{api.call('POST', '/tasks', task, as_admin=True)['id']}"
        chains = [(criterion, chain) for criterion in numbers for chain in range(size // CRITERIA // CHAIN_LENGTH)]
        below = [f"R{criterion}" for criterion, _ in chains]
        for depth in range(1, CHAIN_LENGTH + 1):
            layer = [_link(depth, *chain, ref) for chain, ref in zip(chains, below, strict=True)]
            below = api.call("POST", f"{self.path}/records", layer)["refs"]
        self._open_handoff()

    def _open_handoff(self) -> None:
        """At once, so that the job that would do so finds nothing to do while a revision is timed."""
        if self.handoff_open and self.api.call("POST", f"{self.path}/handoffs")["status"] != "pending":
            raise RuntimeError("The handoff is not open.")

    def time_revision(self, preview: bool) -> float:
        new = {"ref": f"R{self.revision}", **_criterion(self.revision, 90)}
        body = {"base_revision": self.revision, "source": "The buyer.", "replace": [new], "preview": preview}
        reply = self.api.call("POST", f"{self.path}/revisions", body, as_admin=True)
        if len(reply["invalidated"]) != self.size // CRITERIA:
            raise RuntimeError(f"It invalidated {len(reply['invalidated'])} of {self.size} records, not a tenth.")
        self.queries = max(self.queries, reply.queries)
        self.revision += not preview
        self._open_handoff()
        return reply.seconds


@contextmanager
def own_task(team: bool, size: int, handoff_open: bool) -> Iterator[ChainedTask]:
    """A database each: in a shared one, a scan of the whole table would slow both alike."""
    with (
        tempfile.TemporaryDirectory() as folder,
        running_server(folder, team=team, executable=altered(folder, "benchmarks.counting_server")) as server,
    ):
        yield ChainedTask(Api(server.port, server.token("agent"), server.token("admin")), size, handoff_open)


def revisions_scale(team: bool, handoff_open: bool) -> Iterator[Result]:
    with own_task(team, SMALL, handoff_open) as few, own_task(team, LARGE, handoff_open) as many:
        for preview in (True, False):
            few.queries = many.queries = 0
            timers = (partial(task.time_revision, preview) for task in (few, many))
            small, large = interleaved_medians(CRITERIA - WARM_UP_ROUNDS, *timers)
            yield Result(
                f"{'A preview' if preview else 'A revision'}{' with a handoff open' if handoff_open else ''}, "
                f"{LARGE // CRITERIA:,} of {LARGE:,} records against {SMALL // CRITERIA:,} of {SMALL:,}",
                f"{milliseconds(large)} / {milliseconds(small)} = {large / small:.2f} (at most {MOST_TIMES_AS_LONG}); "
                f"{many.queries} queries against {few.queries} (at most {MOST_TIMES_AS_MANY_QUERIES} times as many)",
                met=large <= MOST_TIMES_AS_LONG * small
                and 0 < many.queries <= MOST_TIMES_AS_MANY_QUERIES * few.queries,
            )


def measure(team: bool) -> Iterator[Result]:
    for handoff_open in (False, True):
        yield from revisions_scale(team, handoff_open)


if __name__ == "__main__":
    sys.exit(on_both_setups(measure))
