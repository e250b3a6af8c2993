"""The same orchestrator and careless coordinator on A2A alone, with no Handoffs."""

import json
import os

from tests.chain.agents.calls import pauses, rpc
from tests.chain.agents.wording import TO_COORDINATOR, to_sourcing

_FINISHED = -32004


def orchestrator(url, request):
    print(json.dumps(_delegate(url, TO_COORDINATOR, request)))


def coordinator(desk, url, whim):
    """Its `desk` is an A2A server that outlives it, so that a reset loses none of the work that it was given."""
    for task in rpc(desk, "ListTasks", status="TASK_STATE_WORKING").get("tasks", []):
        result = _delegate(url, to_sourcing(whim)[1], task["history"][0]["parts"][1]["data"])
        # A killed process's late answer may have finished it.
        rpc(desk, "SendMessage", expecting=_FINISHED, message=_message({"data": result}) | {"taskId": task["id"]})


def _delegate(url, text, request):
    """With no history in the replies, which is as lean as Handoffs' own calls."""
    configuration = {"returnImmediately": True, "historyLength": 0}
    sent = rpc(url, "SendMessage", message=_message({"text": text}, {"data": request}), configuration=configuration)
    tasks = (rpc(url, "GetTask", id=sent["task"]["id"], historyLength=0) for _ in pauses())
    done = next(task for task in tasks if task["status"]["state"] == "TASK_STATE_COMPLETED")
    return done["artifacts"][0]["parts"][0]["data"]


def _message(*parts):
    # As long as the UUID that the SDK would make.
    return {"role": "ROLE_USER", "messageId": os.urandom(18).hex(), "parts": parts}
