"""Tasks of a chosen size, written through the API as an agent would write them."""

from collections.abc import Iterator
from itertools import count, islice
from typing import Any

from benchmarks.measuring import Api, Reply

Draft = dict[str, Any]
_BATCH = 1000
_COMMAND = "pytest tests/test_export.py"
_TASK = {
    "goal": "The invoice export holds every row of the saved sample.",
    "criteria": ["The export has all 24 invoices."],
    "constraints": ["The output columns stay as they are."],
    "budget": {"steps": 400},
}


def _check(number: int) -> Draft:
    return {
        "kind": "check",
        "text": f"Attempt {number} exported no rows.",
        "command": _COMMAND,
        "exit_code": 1,
        "output": "AssertionError: exported 0 of 24 rows\n" * 10,
        "workspace": {"commit": "4f1c9be0" * 5},
    }


def _lasting_records() -> Iterator[Draft]:
    for number in count(1):
        yield {"kind": "observation", "text": f"Page {number} of the response holds 24 invoices."}
        yield {"kind": "hypothesis", "text": f"The reader skips page {number}.", "supported_by": [f"O{number}"]}
        yield {"kind": "decision", "text": f"Page {number} is read from the sample.", "why": "The service changes."}
        yield {"kind": "work", "text": f"Export page {number}.", "paths": [f"export/page_{number}.py"]}
        yield {"kind": "note", "text": f"Page {number} was saved by hand."}


def _replacing_records() -> Iterator[Draft]:
    """Each supersedes the last of its kind. Half of them leave a link behind too."""
    for number in count(1):
        yield _check(number)
        yield {"kind": "next_check", "text": f"Try page {number}.", "command": _COMMAND, "separates": ["H1"]}


class LiveTask:
    """In the middle of its first run."""

    def __init__(self, api: Api, live: int = 50) -> None:
        self.api, self.digest, self.steps = api, "", count(1)
        self.creation = api.call("POST", "/tasks", _TASK, as_admin=True)
        self.path = f"/tasks/{self.creation['id']}"
        self.run: str = api.call("POST", f"{self.path}/runs")["run"]
        self._add(_lasting_records(), live)
        self._add(_replacing_records(), 2)
        # Pinned, so that a change to it always shows in the text.
        api.call("POST", f"{self.path}/records/W1/pin", as_admin=True)

    def write(self, route: str, body: object = None) -> Reply:
        return self.api.call("POST", f"{self.path}{route}", body, run=self.run)

    def _add(self, drafts: Iterator[Draft], number: int) -> None:
        wanted = islice(drafts, number)
        while batch := list(islice(wanted, _BATCH)):
            self.write("/records", batch)

    def add_closed(self, number: int) -> None:
        self._add(_replacing_records(), number)

    def time_generation(self) -> float:
        """A write that is not timed changes the text first, so that no remembered copy can be served."""
        self.write("/records/W1/progress", {"last_step": f"Step {next(self.steps)}."})
        reply = self.api.call("GET", f"{self.path}/handover")
        if reply["digest"] == self.digest:
            raise RuntimeError("The handover did not change, so it may not have been generated.")
        self.digest = reply["digest"]
        return reply.seconds

    def reply_sizes(self) -> dict[str, int]:
        """Of every write but those that return a handover, or a ref for each record in a list."""
        path, call = self.path, self.api.call
        revision = {"base_revision": 1, "source": "The buyer.", "add": [{"kind": "constraint", "text": "No SQL."}]}
        replies = {
            "a new task": self.creation,
            "a record": self.write("/records", {"kind": "question", "text": "Credit notes too?"}),
            "a check": self.write("/records", _check(0)),
            "a step": self.write("/steps", [{"tool": "shell", "input": "ls", "output": "export"}]),
            "progress": self.write("/records/W1/progress", {"last_step": "Read it."}),
            "done": self.write("/records/W2/done"),
            "refute": self.write("/records/H2/refute", {"evidence": ["O1"]}),
            "recheck": self.write("/records/O1/recheck"),
            "close": self.write("/records/D1/close"),
            "the end of a run": self.write(f"/runs/{self.run}/end"),
            "an answer": call("POST", f"{path}/records/Q1/answer", {"text": "No."}, as_admin=True),
            "a revision": call("POST", f"{path}/revisions", revision, as_admin=True),
        }
        handoff = call("POST", f"{path}/handoffs")
        approve = f"{path}/handoffs/{handoff['number']}/approve"
        replies["an approval"] = call("POST", approve, {"digest": handoff["digest"]}, as_admin=True)
        replies["a stop"] = call("POST", f"{path}/stop", as_admin=True)
        return {write: len(reply.content) for write, reply in replies.items()}
