"""One purchase request, from the orchestrator through the coordinator to the sourcing agent and back."""

import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from tests.chain import purchase
from tests.chain.agents import served
from tests.chain.agents.quoting import executions
from tests.chain.lives import Agent
from tests.chain.stage import SOURCING_AGENT
from tests.chain.variants import Route
from tests.support.a2a_server import agent_in_thread
from tests.support.services import eventually


@dataclass(frozen=True)
class Outcome:
    executions: int  # in the sourcing agent's journal
    received: int  # details, in the worst of those executions
    returned: int  # details, in the orchestrator's answer
    left_waiting: int  # parents
    delegations: tuple[str, ...]  # the coordinator's, by status
    complaint: str = ""  # the last words of an agent that gave up


ONCE = Outcome(executions=1, received=12, returned=12, left_waiting=0, delegations=("completed",))
TIMED_OUT = Outcome(executions=0, received=0, returned=0, left_waiting=0, delegations=("expired, arrival unknown",))


class Chain:
    def __init__(self, stage, variant, plan=()):
        self.stage, self.variant, self.plan = stage, variant, list(plan)
        self.request = purchase.request_for(stage.new_reference())
        self.orchestrator, self.coordinator, self.sourcing, self.sender = (
            Agent(plan if name == variant.victim else ())
            for name in ("orchestrator", "coordinator", "sourcing", "sender")
        )
        self.outcome = None

    @property
    def resets(self):
        return getattr(self, self.variant.victim).resets

    @property
    def repeats_refused(self):
        return sum(call.reply.get("code") == "already_delegated" for call in self.coordinator.calls)

    def play(self):
        with ThreadPoolExecutor() as self._pool:
            alone = self.variant.route == Route.A2A_ALONE
            printed, waits, delegations = self._on_a2a_alone() if alone else self._with_handoffs()
        done = [execution["request"] for execution in executions(self.stage.journal)]
        ours = [request for request in done if request["reference"] == self.request["reference"]]
        answer = json.loads(printed or "null") or {}
        self.outcome = Outcome(
            executions=len(ours),
            received=min((purchase.details_in(request, self.request) for request in ours), default=0),
            returned=purchase.details_in(answer.get("request", {}), self.request),
            left_waiting=sum(waits),
            delegations=delegations,
            complaint=self.sourcing.complaint or self.coordinator.complaint or self.orchestrator.complaint,
        )
        return self

    def set_up(self):
        self.project = self.stage.new_project(self.request["reference"])
        if self.variant.route == Route.A2A:
            endpoint = {"url": self._line(self.stage.remote, self.sender) + "/"}
            assert self.project.admin.call("PUT", f"/endpoints/{SOURCING_AGENT}", endpoint)["name"]

    def new_task(self):
        # Nobody is there to review the handoff after a reset.
        asked = {"goal": "Equip the bakery.", "allow": ["quotes.request"], "review": "never"}
        return self.project.admin.post("/tasks", asked)["id"]

    def _with_handoffs(self):
        self.set_up()
        project, task = self.project, self.new_task()

        def start(agent, script, token, **settings):
            url = self._line(f"{self.stage.server.url}/api/v1", agent)
            return self._pool.submit(agent.live, script, url=url, token=token, **settings)

        def pull():
            life = start(self.sourcing, "sourcing:pull", project.sourcing, journal=self.stage.journal)
            _see_out(life, self.coordinator)

        top = start(self.orchestrator, "delegating:orchestrator", project.orchestrator, task=task, request=self.request)
        _until_delegated(self.orchestrator, top)
        manner = {"deadline": "30m", "careless": self.variant.careless, "whim": 0}
        middle = start(self.coordinator, "delegating:coordinator", project.coordinator, **manner)
        if self.variant.route == Route.PULL:
            _until_delegated(self.coordinator, middle)
            pull()
            middle.result()
            # Whatever else has been addressed to it meanwhile.
            pull()
        hung, printed = _see_out(middle, self.orchestrator), top.result()
        (first,) = self.delegations_of(task)
        second = self.delegations_of(first["task"])
        waits = printed is None or first["status"] == "open", hung or any(one["status"] == "open" for one in second)
        return printed, waits, tuple(map(_ending, second))

    def _on_a2a_alone(self):
        with agent_in_thread(served.desk) as agent:
            desk, live = agent.url.rstrip("/"), self.orchestrator.live
            url = self._line(desk, self.orchestrator) + "/"
            top = self._pool.submit(live, "alone:orchestrator", url=url, request=self.request)
            # Once it is seen at work, the desk lists it.
            eventually(lambda: top.done() or any(b"STATE_WORKING" in call.content for call in self.orchestrator.calls))
            desk, url = (self._line(upstream, self.coordinator) + "/" for upstream in (desk, self.stage.remote))
            hung = self.coordinator.live("alone:coordinator", desk=desk, url=url, whim=0) is None
            return top.result(), (top.result() is None, hung), ()

    def _line(self, upstream, agent):
        return self.stage.relay.line(upstream, agent.handle)

    def delegations_of(self, task):
        return self.project.admin.on(task).get("/records?kind=delegation")["items"]


def _until_delegated(agent, life):
    """The next agent starts when there is work for it, as a runner would start it."""
    while not agent.delegated.wait(0.1):
        if life.done():
            life.result()
            return


def _see_out(life, parent):
    """Whether it failed to end well. Its parent could then only wait for the deadline, and counts as left waiting."""
    if failed := life.result() is None:
        parent.dismiss()
    return failed


def _ending(delegation):
    return delegation["status"] + (", arrival unknown" if delegation.get("sending") == "unknown" else "")


def play_all(chains, at_once):
    with ThreadPoolExecutor(at_once) as pool:
        return list(pool.map(Chain.play, chains))
