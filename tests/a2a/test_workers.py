"""Real workers and a real agent: a kill in mid-call, and an endpoint that hangs."""

import asyncio

import pytest

from handoffs.writes.couriers import PER_LANE
from tests.processes.wire import RemoteSpeaker
from tests.support.a2a_server import agent_in_thread
from tests.support.services import eventually


@pytest.fixture(scope="module")
def stage(server):
    """Embedded on SQLite, and with Redis and a worker on PostgreSQL."""
    return server, *(RemoteSpeaker(server.token(role, project="a2a"), port=server.port) for role in ("admin", "agent"))


def send_off(stage, name, agent, deadline="1h", count=1):
    _, admin, bot = stage
    assert admin.call("PUT", f"/endpoints/{name}", {"url": agent.url})["name"]
    task = bot.on(admin.post("/tasks", {"goal": "Buy ovens."})["id"]).start()
    asked = [{"to": name, "text": "Find ovens.", "deadline": deadline, "ask": {"lot": lot}} for lot in range(count)]
    assert task.post("/delegations", asked)["items"]
    return task


def ended(task):
    """From the ledger, since a read shows an overdue delegation as expired whether or not a job has run."""
    changes = (event["data"] for event in task.events("record_changed"))
    return [change["set"]["status"] for change in changes if change["verb"] == "end"]


async def never_replies(call, forward):
    response = await forward()
    if call["method"] == "SendMessage":
        await asyncio.Event().wait()
    return response


def test_work_sent_just_before_a_kill_is_found_and_done_once(stage):
    server = stage[0]
    with agent_in_thread() as agent:
        agent.tamper = never_replies
        task = send_off(stage, "sourcing", agent)
        eventually(lambda: agent.executions)

        if "worker" in server.processes:
            server.kill("worker")
            server.spawn("worker")
        else:
            server.kill("serve")
            server.serve()

        assert eventually(lambda: ended(task)) == ["completed"]
        assert (task.record("T1")["result"], len(agent.executions)) == ({"lot": 0}, 1)
        assert agent.calls[:2] == ["SendMessage", "ListTasks"]


def test_an_endpoint_that_hangs_holds_up_no_deadline_and_no_other_endpoint(stage):
    with agent_in_thread() as hanging, agent_in_thread() as sound:
        hanging.tamper = never_replies
        stuck = send_off(stage, "hanging", hanging, count=2 * PER_LANE)
        eventually(lambda: len(hanging.executions) >= PER_LANE)

        due, other = send_off(stage, "hanging", hanging, deadline="0.5s"), send_off(stage, "sound", sound)

        assert eventually(lambda: ended(due) and ended(other)) == ["completed"]
        assert (ended(due), ended(stuck)) == (["expired"], [])
