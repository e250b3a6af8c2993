"""What the agents do alike with Handoffs: take work, read a briefing and wait for an answer."""

import json

from tests.chain.agents.calls import Api, pauses


class Run(Api):
    """It takes over, since the run of a killed process is still live."""

    def __init__(self, url, token, task):
        super().__init__(f"{url}/tasks/{task}", token)
        started = self.post("/runs", {"takeover": True})
        self.task, self.run = task, started["run"]
        self.lines = {line.split()[0]: line for line in started["text"].splitlines() if line}

    @property
    def ask(self):
        return json.loads(self.lines["I1"].partition("] ")[2])

    @property
    def delegation(self):
        """The ref of the one that the briefing lists, if any."""
        return next((ref for ref in self.lines if ref[0] == "T" and ref[1:].isdigit()), None)

    def wait_for(self, ref):
        records = (self.get(f"/records/{ref}") for _ in pauses())
        return next(record for record in records if record["status"] != "open")


def addressed_work(url, token):
    """A run on each, with the token that reaches only that task."""
    api = Api(url, token)
    for work in api.get("/delegations")["items"]:
        yield Run(url, api.post(f"/tasks/{work['task']}/take")["token"], work["task"])
