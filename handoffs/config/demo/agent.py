"""The agent whose part the demo plays."""

from typing import Any

from handoffs.models import Event
from handoffs.reads.actors import Actor
from handoffs.rules.access import Role
from handoffs.writes import records, runs
from handoffs.writes.ledger import Caller
from handoffs.writes.schemas.base import parse
from handoffs.writes.schemas.records import RECORD
from handoffs.writes.schemas.runs import RunStart


class Agent:
    def __init__(self, person: Caller, task: str) -> None:
        self.caller = Caller(Actor("demo agent", Event.By.AGENT, person.actor.project_id, frozenset({Role.AGENT})))
        self.task = task

    def start(self) -> None:
        actor = self.caller.actor
        self.caller = Caller(actor, run=runs.start(Caller(actor), self.task, RunStart()).body["run"])

    def add(self, kind: str, text: str, **fields: Any) -> str:
        draft = parse(RECORD, {"kind": kind, "text": text, **fields})
        return str(records.add(self.caller, self.task, draft).body["ref"])
