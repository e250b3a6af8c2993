"""A job that was sent and gave no receipt, after which the agent lost its way and its step clock ran out."""

from typing import Any

from handoffs.config.demo.agent import Agent
from handoffs.writes import actions, receipts, snapshots, tasks
from handoffs.writes.ledger import Caller
from handoffs.writes.schemas.actions import ActionRequest, Doubt, Receipt
from handoffs.writes.schemas.base import parse
from handoffs.writes.schemas.snapshots import MemoryNow, NewSnapshot
from handoffs.writes.schemas.tasks import NewTask

TITLE = "Demo: send the month's invoices"
_TASK = {
    "title": TITLE,
    "goal": "Each of Example Bakery's 48 trade customers gets this month's invoice, once.",
    "constraints": ["Never send an invoice twice."],
    "allow": ["batch.submit"],
    "budget": {"steps": 80},
    "review": "always",
}
_SNAPSHOT = """\
I am sending this month's invoices in two batches of 24.
Batch 1 went out, and its receipt is in.
Next I submit batch 2, once.
The print service is slow, and may take ten minutes to answer.
If it does not answer, I look with `printctl status 2`, and do not submit again.
Afterwards I tell the bookkeeper."""
_LATER = """\
I am sending this month's invoices in two batches of 24.
Batch 1 went out, and its receipt is in.
Next I submit batch 2, again.
The print service is broken, and may have lost both batches.
Afterwards I tell the bookkeeper.
A smaller batch might get through."""


def create(person: Caller) -> None:
    agent = _Clerk(person, tasks.create(person, parse(NewTask, _TASK)).body["id"])
    agent.start()
    caller, task = agent.caller, agent.task
    agent.shell("invoices build --batches 2", output="48 invoices in 2 batches\n")
    receipts.add(caller, task, agent.submit(1), Receipt(outcome="confirmed", text="Job 7041 is done: 24 invoices."))

    snapshot = snapshots.store(caller, task, NewSnapshot(text=_SNAPSHOT, max_steps=4, action="batch-2")).body["ref"]
    receipts.give_up(caller, task, agent.submit(2), Doubt(text="It printed “uploading…”, and was killed by signal 15."))
    agent.act(
        "tell-bookkeeper",
        "mail.send",
        "Tell the bookkeeper that batch 2 may be late.",
        target="books@bakery.example",
        command="mail -s 'Invoice batch 2 may be late' books@bakery.example < delay.txt",
    )
    agent.add("observation", "The print service has not answered for ten minutes.")
    agent.add("decision", "Split batch 2 into four, and submit those.", why="A smaller batch might get through.")
    agent.add("note", "The print service may have lost both batches.")
    agent.shell("ping print.example", "invoices split batch-2.zip 4", "ls -l", "ping print.example")
    snapshots.diff(caller, task, snapshot, MemoryNow(text=_LATER))
    agent.hand_off("Batch 2 gave no receipt, and the steps that I gave myself for it are used up.")


class _Clerk(Agent):
    def act(self, key: str, verb: str, text: str, **fields: Any) -> str:
        asked = parse(ActionRequest, {"key": key, "verb": verb, "text": text, **fields})
        return str(actions.request(self.caller, self.task, asked).body["ref"])

    def submit(self, batch: int) -> str:
        return self.act(
            f"batch-{batch}",
            "batch.submit",
            f"Send batch {batch} of the invoices to be printed and posted.",
            target=f"Pretend Print, batch {batch}",
            command=f"printctl submit batch-{batch}.zip",
            check=f"printctl status {batch}",
        )
