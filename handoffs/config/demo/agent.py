"""The agent whose part the demo plays."""

from typing import Any

from handoffs.models import Event
from handoffs.reads.actors import Actor
from handoffs.rules.access import Role
from handoffs.writes import handoffs, records, runs, steps
from handoffs.writes.ledger import Caller
from handoffs.writes.schemas.base import parse
from handoffs.writes.schemas.records import RECORD
from handoffs.writes.schemas.runs import HandoffRequest, RunStart, StepInput


class Agent:
    def __init__(self, person: Caller, task: str, name: str = "demo agent") -> None:
        self.caller = Caller(Actor(name, Event.By.AGENT, person.actor.project_id, frozenset({Role.AGENT})))
        self.task = task

    def start(self, **terms: Any) -> None:
        actor = self.caller.actor
        self.caller = Caller(actor, run=runs.start(Caller(actor), self.task, parse(RunStart, terms)).body["run"])

    def add(self, kind: str, text: str, **fields: Any) -> str:
        draft = parse(RECORD, {"kind": kind, "text": text, **fields})
        return str(records.add(self.caller, self.task, draft).body["ref"])

    def shell(self, *commands: str, output: str = "", exit_code: int = 0) -> None:
        made = [StepInput(tool="shell", input=command, output=output, exit_code=exit_code) for command in commands]
        steps.add(self.caller, self.task, made)

    def hand_off(self, reason: str, **fields: Any) -> dict[str, Any]:
        return handoffs.request(self.caller, self.task, parse(HandoffRequest, {"reason": reason, **fields})).body
