"""The API as the tests speak it: through Django's test client, with a real token."""

import json
import re
import threading
from dataclasses import dataclass, replace
from urllib.parse import quote

from django.test import Client

from tests.support.shapes import check_shape


class _OnePerThread(threading.local):
    def __init__(self):
        self.client = Client()


_clients = _OnePerThread()


@dataclass(frozen=True)
class Answer:
    status: int
    body: dict

    def __getitem__(self, name):
        assert self.status < 300, self.body
        return self.body[name]

    @property
    def refusal(self):
        return self.status, self.body.get("code")

    @property
    def invalid(self):
        """The fields that a refusal of bad input names."""
        assert self.refusal == (422, "invalid"), self.body
        return [error["field"] for error in self.body["errors"]]


@dataclass(frozen=True)
class Speaker:
    """One token. `on(task)` makes paths relative to a task, and `in_run(run)` names a run."""

    token: str
    prefix: str = ""
    run: str = ""

    def on(self, task):
        return replace(self, prefix=f"/tasks/{task}")

    def in_run(self, run):
        return replace(self, run=run)

    def send(self, method, path, data=b"", key=None):
        headers = {"Authorization": f"Bearer {self.token}", "Handoffs-Run": self.run, "Idempotency-Key": key}
        headers = {name: value for name, value in headers.items() if value}
        url = f"/api/v1{self.prefix}{path}"
        response = _clients.client.generic(method, url, data, "application/json", headers=headers)
        check_shape(response)
        return response

    def call(self, method, path, body=None, key=None):
        response = self.send(method, path, b"" if body is None else json.dumps(body), key)
        return Answer(response.status_code, {"file": response.getvalue()} if response.streaming else response.json())

    def get(self, path=""):
        return self.call("GET", path)

    def post(self, path, body=None, key=None):
        return self.call("POST", path, body, key)

    def patch(self, body):
        return self.call("PATCH", "", body)

    def add(self, kind, text, **fields):
        return self.post("/records", {"kind": kind, "text": text, **fields})["ref"]

    def upload(self, name, data):
        response = self.send("PUT", f"/sources/{quote(name)}", data)
        return Answer(response.status_code, response.json())

    def withdraw(self, name):
        return self.call("DELETE", f"/sources/{quote(name)}")

    def claim(self, subject, field, value, quote=None, source="offer.txt", **fields):
        """Stated if it has a quote, and otherwise assumed."""
        cited = {"basis": "stated", "source": source, "quote": quote} if quote else {"basis": "assumed"}
        return self.add("claim", f"About {subject}.", subject=subject, field=field, value=value, **cited | fields)

    def result(self, revision=1, text="The ranking.", **fields):
        return self.post("/records", {"kind": "result", "text": text, "revision": revision, **fields})

    def record(self, ref):
        return self.get(f"/records/{ref}").body

    def verdicts(self):
        """Each candidate's verdicts, in the order of the rules."""
        found = {}
        for cell in self.get("/comparison")["cells"]:
            found.setdefault(cell["subject"], []).append(cell["verdict"])
        return found

    def handover(self):
        return self.get("/handover")["text"]

    def line(self, ref):
        """That record's line of the handover, or None."""
        return next((line for line in self.handover().splitlines() if line.startswith(f"{ref} ")), None)

    def sections(self):
        """The refs under each heading of the handover."""
        found, heading = {}, None
        for line in self.handover().splitlines():
            if ref := re.match(r"[A-Z][0-9]+(?= )", line):
                found.setdefault(heading, []).append(ref[0])
            else:
                heading = line
        return found

    def check(self, exit_code, command="pytest", **fields):
        return self.post("/records", {"kind": "check", "command": command, "exit_code": exit_code, **fields})["ref"]

    def do(self, verb, ref, **body):
        return self.post(f"/records/{ref}/{verb}", body)

    def statuses(self, kind):
        return {record["ref"]: record["status"] for record in self.get(f"/records?kind={kind}&limit=1000")["items"]}

    def handoffs(self):
        return [handoff["status"] for handoff in self.get("/handoffs")["items"]]

    def runs(self):
        return [run["state"] for run in self.get("/runs")["items"]]

    def request(self, **body):
        return self.post("/handoffs", body)

    def step(self, count=1, **fields):
        return self.post("/steps", [{"tool": "shell", "input": "ls", "output": "a.py", **fields}] * count)

    def end(self, **body):
        return self.post(f"/runs/{self.run}/end", body)

    def findings(self):
        return [(finding["code"], finding["ref"]) for finding in self.get("/handover")["findings"]]

    def start(self, **body):
        """Starts a run, and returns the speaker that names it."""
        return self.in_run(self.post("/runs", body)["run"])

    def approve(self, handoff):
        return self.post(f"/handoffs/{handoff['number']}/approve", {"digest": handoff["digest"]})

    def revise(self, **body):
        return self.post("/revisions", {"base_revision": self.get()["revision"], "source": "a test", **body})


@dataclass(frozen=True)
class Cast:
    """One speaker for each role, and an admin of another project."""

    agent: Speaker
    reviewer: Speaker
    buyer: Speaker
    lead: Speaker
    admin: Speaker
    outsider: Speaker
    id: str = ""

    def on(self, task):
        return Cast(**{role: speaker.on(task) for role, speaker in vars(self).items() if role != "id"}, id=task)

    def new_task(self, goal="The export holds every row.", **fields):
        """A buyer creates a task. Returns the cast with paths relative to it."""
        return self.on(replace(self.buyer, prefix="").post("/tasks", {"goal": goal, **fields})["id"])
