"""The orchestrator and the coordinator. Neither knows whether its delegate pulls the work or is sent it."""

import json

from tests.chain.agents.wording import TO_COORDINATOR, to_sourcing
from tests.chain.agents.work import Run, addressed_work


def orchestrator(url, token, task, request):
    run = Run(url, token, task)
    asked = {"to": "coordinator", "text": TO_COORDINATOR, "deadline": "1h", "type": "purchase", "ask": request}
    answer = run.wait_for(run.post("/delegations", asked)["ref"])
    if answer["status"] == "completed":
        run.post("/finish")
    print(json.dumps(answer["result"]))


def coordinator(url, token, deadline, careless, whim):
    for run in addressed_work(url, token):
        if careless or not (ref := run.delegation):
            to, text = to_sourcing(whim if careless else 0)
            asked = {"to": to, "text": text, "deadline": deadline, "type": "purchase", "ask": run.ask}
            ref = run.post("/delegations", asked, expecting="already_delegated")["ref"]
        answer = run.wait_for(ref)
        if answer["status"] == "completed":
            run.post("/completion", {"outcome": "completed", "result": answer["result"]})
        else:
            run.post("/completion", {"outcome": "failed", "result": {"sourcing": answer["status"]}})
