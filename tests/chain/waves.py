"""Killing the worker that sends over A2A. It is slow to start and serves every chain, so one kill catches several.

The relay holds each chain's call to the sourcing agent at that chain's point, and the kill comes when all are held.
"""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from http.client import HTTPException

from tests.chain.chain import Chain
from tests.chain.points import COMMITTED, LATE, NEVER_SENT, QUEUED
from tests.chain.stage import SOURCING_AGENT
from tests.chain.variants import A2A_SENDER
from tests.scenario.gate import PATIENCE
from tests.support.services import eventually

_DECOY = "Keep a courier busy."


class _Sender:
    """One chain's view of the worker."""

    def __init__(self, plan):
        self.plan, self.resets, self.calls = list(plan), [], []
        self.held, self.decoys = [], set()
        self._killed, self._late = threading.Event(), None

    def handle(self, call):
        killed, params = self._killed, call.body["params"]
        if _DECOY.encode() in call.data:
            self.decoys.add(params["message"]["contextId"])
            killed.wait(PATIENCE)
        elif params.get("contextId") in self.decoys:
            call.deliver()
        elif self.plan and self.plan[0].step == call.step:
            if self.plan[0].moment == COMMITTED:
                self._deliver(call)
            self.held.append(call)
            killed.wait(PATIENCE)
        else:
            self._deliver(call)

    def _deliver(self, call):
        call.deliver()
        self.calls.append(call)
        # The worst time for it: the next worker has just looked, and found nothing.
        if self._late and call.step == "list":
            late, self._late = self._late, None
            self._deliver(late)

    def note_kill(self):
        self.resets.append(self.plan.pop(0))
        if self.resets[-1].moment == LATE:
            self._late = self.held[0]
        killed, self._killed, self.held = self._killed, threading.Event(), []
        killed.set()


class _HeldChain(Chain):
    def __init__(self, stage, plan):
        super().__init__(stage, A2A_SENDER, plan)
        self.sender = _Sender(plan)

    @property
    def is_held(self):
        if self.sender.plan[:1] == [QUEUED]:
            return self.coordinator.delegated.is_set() and not self.sender.calls
        return bool(self.sender.held)

    def note_kill(self):
        # Only now, since on a slow machine a short deadline could pass before the worker came to the message.
        if self.sender.plan[0] == NEVER_SENT:
            self.stage.bring_the_deadline_near(self.request["reference"])
        self.sender.note_kill()

    def set_up(self):
        super().set_up()
        if QUEUED in self.plan:
            self._fill_the_lane()

    def delegations_of(self, task):
        """The deadline can end the wait while no worker runs. Only a worker's look then marks the arrival unknown."""
        found = []

        def looked_for():
            # That look may be the point of a second kill, which can take the server with it.
            with suppress(OSError, HTTPException):
                found[:] = Chain.delegations_of(self, task)
                return all(one.get("sending") != "waiting" for one in found)
            return False

        with suppress(AssertionError):
            eventually(looked_for, PATIENCE)
        return found

    def _fill_the_lane(self):
        """With every courier busy, the chain's own job is written down and not begun."""
        self.decoy_task = self.project.admin.on(self.new_task())
        run = replace(self.decoy_task, token=self.project.orchestrator).start()
        couriers, decoy = self.stage.couriers, {"to": SOURCING_AGENT, "text": _DECOY, "deadline": "1h"}
        assert run.post("/delegations", [decoy | {"ask": {"lot": lot}} for lot in range(couriers)])["items"]
        eventually(lambda: len(self.sender.decoys) == couriers, PATIENCE)


def play_wave(stage, plans):
    """The chains, and the number of kills. Each kill takes the next point of every plan that has one."""
    chains, kills = [_HeldChain(stage, plan) for plan in plans], 0
    with ThreadPoolExecutor(len(chains)) as pool:
        playing = {chain: pool.submit(chain.play) for chain in chains}

        def all_held_or_over():
            return all(chain.is_held or play.done() for chain, play in playing.items())

        while eventually(all_held_or_over, 2 * PATIENCE) and (held := [chain for chain in chains if chain.is_held]):
            with stage.sender_killed():
                kills += 1
                for chain in held:
                    chain.note_kill()
        for chain, play in playing.items():
            play.result()
            if QUEUED in chain.plan:
                chain.decoy_task.post("/stop")
    return chains, kills
