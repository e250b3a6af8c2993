"""A delegation to a scripted agent, with its job's turns taken in the test's own thread."""

from dataclasses import replace
from datetime import timedelta

from django.utils import timezone
from starlette.responses import Response

from handoffs.models import Job
from handoffs.writes import jobs


def at_once(job, lane_id, errand):
    """Stands in for `couriers.hand_over`, whose threads could not see a test's transaction."""
    errand(job)


class Remote:
    """`parent` and `child` are the cast, speaking about each task."""

    def __init__(self, parent, clock, url, token=None, **fields):
        self.parent, self.clock = parent, clock
        self.register(url, token)
        self.run = parent.agent.start()
        asked = {"to": "Sourcing", "text": "Find ovens.", "deadline": "1h", "ask": {"units": 40}}
        self.reply = self.run.post("/delegations", asked | fields)
        self.child = parent.on(self.reply["task"])

    def register(self, url, token=None):
        assert self.project.call("PUT", "/endpoints/sourcing", {"url": url, "token": token})["name"]

    @property
    def project(self):
        return replace(self.parent.admin, prefix="")

    @property
    def job(self):
        return Job.objects.filter(kind=Job.A2A, task__key=self.child.id).first()

    def record(self):
        return self.parent.buyer.record("T1")

    def state(self):
        record = self.record()
        return record["status"], record["sending"]

    def turn(self, times=1):
        """Time passes until the job is due, and the sweep does it."""
        for _ in range(times):
            if job := self.job:
                self.clock.advance(seconds=max(job.run_at - timezone.now(), timedelta()).total_seconds() + 0.001)
            jobs.sweep()
        return self.state()

    def until(self, *state):
        """The agent works in a thread of its own, so the number of turns that it needs is not fixed."""
        for _ in range(50):
            if self.turn() == state:
                return self.record()
        raise AssertionError(self.record())

    def to_the_end(self):
        for _ in range(50):
            if not self.job:
                return self.record()
            self.turn()
        raise AssertionError(self.record())


async def works_on(turn):
    await turn.become("WORKING")


async def asks_first(turn):
    if turn.first:
        await turn.become("INPUT_REQUIRED", "Gas or electric?")
    else:
        await turn.complete({"fuel": turn.message["parts"][0]["text"]})


def lose(agent, method, *, arrives):
    """The next such call ends in a gateway's error, after or instead of reaching the agent."""

    async def tamper(call, forward):
        if call["method"] != method:
            return await forward()
        agent.tamper = None
        if arrives:
            await forward()
        return Response(status_code=502)

    agent.tamper = tamper


def fail(agent, method, status=502):
    """Every such call."""

    async def tamper(call, forward):
        return Response(status_code=status) if call["method"] == method else await forward()

    agent.tamper = tamper
