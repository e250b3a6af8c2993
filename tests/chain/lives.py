"""An agent as a row of processes: each is killed at the next point of a plan, and a fresh one takes its place."""

import json
import signal
import subprocess
import sys
import threading
from dataclasses import dataclass

from tests.chain.agents.calls import FENCED
from tests.chain.points import COMMITTED, LATE
from tests.chain.relay import Call
from tests.scenario.gate import PATIENCE
from tests.support.server import ROOT


@dataclass
class _Late:
    call: Call
    calls_left: int
    counting: bool = False


class Agent:
    def __init__(self, plan=()):
        self.plan, self.resets, self.calls = list(plan), [], []
        self.delegated, self.complaint = threading.Event(), ""
        self._late, self._turn, self._process, self._dismissed = [], threading.Lock(), None, False

    def live(self, script, **settings):
        """Until a process ends by itself. Gives what it printed, or None if it gave up or was still waiting."""
        while True:
            # All that differs between lives.
            whim = {"whim": len(self.resets)} if "whim" in settings else {}
            command = [sys.executable, "-S", "-m", "tests.chain.agents", script, json.dumps(settings | whim)]
            with self._turn:
                if self._dismissed:
                    return None
                process = self._process = subprocess.Popen(
                    command, cwd=ROOT, env={}, text=True, stdout=subprocess.PIPE, stderr=subprocess.PIPE
                )
            try:
                printed, errors = process.communicate(timeout=PATIENCE)
            except subprocess.TimeoutExpired:
                self.dismiss()
                printed, errors = process.communicate()
            if process.returncode == 0:
                self._deliver_late()
                return printed
            if process.returncode not in (-signal.SIGKILL, FENCED):
                self.complaint = errors.strip()
                return None

    def dismiss(self):
        with self._turn:
            self._dismissed = True
            if self._process:
                self._process.kill()

    def handle(self, call):
        with self._turn:
            self._overtake(call)
            point = next((point for point in self.plan if point.step == call.step), None)
            if point is None or point.moment == COMMITTED:
                self._deliver(call)
            if point:
                self.plan.remove(point)
                self.resets.append(point)
                self._process.kill()
                if point.moment == LATE:
                    self._late.append(_Late(call, point.overtaken_by))

    def _deliver(self, call):
        call.deliver()
        if call.status:
            self.calls.append(call)
            if call.step == "delegate" and call.status < 300:
                self.delegated.set()

    def _overtake(self, call):
        for late in list(self._late):
            late.counting |= late.call.step == call.step
            late.calls_left -= late.counting
            if late.calls_left < 0:
                self._late.remove(late)
                self._deliver(late.call)

    def _deliver_late(self):
        with self._turn:
            while self._late:
                self._deliver(self._late.pop(0).call)
