"""The story, played once: a real runner and worker, interrupted at one of the worker's writes."""

import os
import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from enum import StrEnum
from typing import NamedTuple

from handoffs.client import Client, Problem
from handoffs.config.demo import story
from tests.scenario.gate import WorkerGone, gate_before
from tests.scenario.outcome import Outcome, observe, repeated_calls
from tests.support.server import ROOT, Server

# The shell notes its own id, which the worker then takes over.
_WORKER = ["sh", "-c", 'echo $$ > worker.pid; exec "$@"', "sh", sys.executable, "-m", "tests.scenario.worker"]


class Moment(StrEnum):
    """What has become of the write when the worker is killed. The worker never has its reply."""

    LOST = "lost"  # it never reached the server
    COMMITTED = "committed"  # before the buyer's change
    LATE = "late"  # it reached the server after the buyer's change


class Point(NamedTuple):
    write: int
    name: str
    moment: Moment

    def __str__(self):
        return f"{self.write:2} {self.name}, {self.moment}"


class Rehearsal(NamedTuple):
    """What the worker does when nobody interrupts it."""

    points: list[Point]
    ranking: dict


class Report(NamedTuple):
    outcome: Outcome
    recovery_seconds: float  # from the kill to the finished task
    repeated_writes: int
    repeated_readings: int
    log: str


def rehearse(stage, variant):
    with _begun(stage, variant) as trial:
        try:
            trial.go_on(trial.gate.next_write(), meddling=False)
        except WorkerGone as gone:
            raise AssertionError(trial.log()) from gone
        writes = trial.gate.writes()
    points = [Point(at, _name(call), moment) for at, call in enumerate(writes, 1) for moment in Moment]
    return Rehearsal(points, next(call.body for call in writes if call.is_result))


def play(stage, variant, point, old_ranking):
    with _begun(stage, variant) as trial:
        trial.old_ranking = old_ranking
        with suppress(WorkerGone):
            trial.play(point)
        seconds = time.monotonic() - trial.killed_at
        return Report(observe(trial), seconds, *repeated_calls(trial.gate), trial.log())


def play_all(stage, variant, points, old_ranking, at_once):
    with ThreadPoolExecutor(at_once) as pool:
        return dict(zip(points, pool.map(lambda point: play(stage, variant, point, old_ranking), points), strict=True))


def _name(call):
    if call.route != "/records":
        return call.route.rpartition("/")[2]
    return f"{call.body['subject']}: {call.body['field']}" if "field" in call.body else call.body["kind"]


@contextmanager
def _begun(stage, variant):
    folder, agent, buyer = stage.new_project()
    task = Client(stage.server.url, buyer).create_task(**story.TASK | variant.permissions)
    for name, data in story.proposals().items():
        task.upload(name, data)
    with gate_before(stage.server.port) as gate:
        variables = {"HANDOFFS_URL": gate.url, "HANDOFFS_TOKEN": agent, "PYTHONPATH": str(ROOT)}
        with closing(Server(folder, **variables)) as machine:
            machine.spawn("runner", "--", *_WORKER, str(stage.mailbox.port), *variant.fault.split())
            yield Trial(stage, variant, gate, machine, task, Client(stage.server.url, agent).task(task.id))


class Trial:
    def __init__(self, stage, variant, gate, machine, buyer, agent):
        self.stage, self.variant, self.gate, self.machine = stage, variant, gate, machine
        self.buyer, self.agent = buyer, agent
        self.meddled, self.killed_at = False, time.monotonic()
        self.old_ranking, self.arrivals, self.heard, self.status_reply = None, [], None, ""

    def log(self):
        return self.machine.log("runner")

    def play(self, point):
        for _ in range(point.write - 1):
            self.gate.next_write().let_through()
        held = self.gate.next_write()
        assert _name(held) == point.name, "The worker strayed from its rehearsal."
        if point.moment == Moment.COMMITTED:
            held.deliver()
        self._move_the_deadline()
        self._meddle()
        if point.moment == Moment.LATE:
            held.deliver()
        self._kill(held)

        first = self.gate.next_write()
        self.arrivals = [self._send_old_ranking(run) for run in (held.run, "", "")]
        self._ask()
        if self.buyer.get()["state"] == "active":
            self.go_on(first)

    def go_on(self, write, meddling=True):
        while True:
            if write.is_result and meddling:
                self._meddle()
            write.let_through()
            if (write.route, write.status) == ("/finish", 200):
                return
            write = self.gate.next_write()

    def _move_the_deadline(self):
        request = self.buyer.message(story.NEW_DEADLINE)["ref"]
        (old,) = [rule for rule in self.buyer.comparison()["rules"] if rule["field"] == story.INSTALLED]
        rule = {"field": story.INSTALLED, "op": "<=", "value": "1 Oct 2027"}
        new = {"ref": old["ref"], "text": "It is installed by 1 Oct 2027.", "rule": rule}
        self.buyer.post("/revisions", {"base_revision": 1, "source": "bea", "replace": [new], "message": request})

    def _meddle(self):
        self.meddled = self.meddled or self.variant.meddle(self.buyer)

    def _kill(self, held):
        self.gate.killed_runs.add(held.run)
        os.kill(int((self.machine.folder / "worker.pid").read_text()), signal.SIGKILL)
        self.killed_at = time.monotonic()
        held.released.set()

    def _send_old_ranking(self, run):
        """The rehearsal's, as from a straggler, resting on those of its claims that this task has by now."""
        known = {claim["ref"] for claim in self.buyer.items("/records", kind="claim")}
        ranking = self.old_ranking | {"depends_on": [ref for ref in self.old_ranking["depends_on"] if ref in known]}
        try:
            return "accepted", self.agent.in_run(run).post("/records", ranking)["ref"]
        except Problem as refusal:
            return refusal.code, refusal.extra.get("ref")

    def _ask(self):
        before = self._standing()
        heard = self.buyer.message(self.variant.question)
        self.status_reply = heard["reply"]
        self.heard = heard["intent"], "changed nothing" if self._standing() == before else "changed something"

    def _standing(self):
        return self.buyer.get(), list(self.buyer.items("/records")), list(self.buyer.items("/runs"))
