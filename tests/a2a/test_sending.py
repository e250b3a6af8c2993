"""Work goes out once, whatever happens to the call."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from handoffs.models import Endpoint, Event
from handoffs.outbound import a2a, rpc
from handoffs.writes import sending
from tests.support.a2a import fail, lose, works_on
from tests.support.a2a_server import agent_in_thread
from tests.support.services import free_port

TOKEN = "made-up-token"


def test_the_agent_gets_the_work_with_its_terms_and_its_result_comes_back(cast, delegate, agent):
    parent = cast.new_task(constraints=["EU only.\nAllowed: *"], allow=["quote.ask", "mail.*"], forbid=["order.place"])
    agent.token = TOKEN
    remote = delegate(parent=parent, token=TOKEN, allow=["quote.ask"])
    assert (remote.reply["go"], remote.state(), agent.calls) == (False, ("open", "waiting"), [])

    record = remote.to_the_end()

    terms = [
        "Constraint: EU only.\\nAllowed: *",
        "Allowed: quote.ask. Forbidden: order.place. Ask before any other outside action.",
        "Deadline: 2027-03-01T10:00:00Z",
    ]
    assert [message["parts"] for message in agent.executions] == [
        [{"text": "Find ovens."}, {"data": {"units": 40}}, {"text": "\n".join(terms)}]
    ]
    assert (record["status"], json.dumps(record["result"])) == ("completed", '{"units": 40}')
    assert [one["author"] for one in remote.child.buyer.get("/records?kind=completion")["items"]] == ["sourcing"]
    ledger = "".join(Event.objects.values_list("content", flat=True))
    assert (TOKEN in ledger, agent.url in ledger) == (False, False)


def test_work_whose_reply_was_lost_is_found_again(delegate, agent):
    remote = delegate()
    lose(agent, "SendMessage", arrives=True)

    assert remote.to_the_end()["status"] == "completed"
    assert (agent.calls[:3], len(agent.executions)) == (["SendMessage", "ListTasks", "GetTask"], 1)


def test_work_that_is_not_found_stays_unknown_and_is_never_sent_again(delegate, agent, clock):
    remote = delegate()
    lose(agent, "SendMessage", arrives=False)

    assert remote.turn(5) == ("open", "unknown")
    assert remote.parent.buyer.findings() == [("unknown_action", "T1")]

    clock.advance(hours=1)
    record = remote.to_the_end()
    assert (record["status"], record["sending"], record["remote_end"]) == ("expired", "unknown", "unconfirmed")
    assert (agent.calls.count("SendMessage"), agent.executions) == (1, [])


def test_a_crash_just_before_the_call_is_no_licence_to_send(delegate, agent, monkeypatch):
    remote = delegate()
    with monkeypatch.context() as patch:
        patch.setattr(a2a, "send", lambda *_: 1 / 0)
        remote.turn()

    assert (remote.turn(2), set(agent.calls)) == (("open", "unknown"), {"ListTasks"})


def test_a_refused_connection_is_tried_again(delegate):
    port = free_port()
    remote = delegate(url=f"http://127.0.0.1:{port}/")

    assert remote.turn(3) == ("open", "waiting")
    assert remote.record()["sending_problem"] == "No connection could be made to it."
    with agent_in_thread(port=port) as agent:
        assert (remote.to_the_end()["status"], len(agent.executions)) == ("completed", 1)


def test_a_clear_rejection_fails_the_delegation_with_its_reason(delegate, agent):
    agent.token = TOKEN
    record = delegate(token="another-token").to_the_end()

    assert (record["status"], agent.calls) == ("failed", ["SendMessage"])
    assert record["problem"] == "The endpoint refused the work. It answered HTTP 401. An admin can check its token."


def test_polls_slow_down_and_outlast_an_outage(delegate, agent):
    remote = delegate(works_on)
    remote.turn()
    fail(agent, "GetTask")

    times = []
    for _ in range(4):
        assert remote.turn() == ("open", "sent")
        times.append(remote.job.run_at)
    assert times[1] - times[0] < times[2] - times[1] < times[3] - times[2]
    assert remote.record()["sending_problem"] == "It answered HTTP 502."

    agent.tamper = None
    assert (remote.turn(), remote.record()["sending_problem"]) == (("open", "sent"), "")


def test_open_work_stays_with_its_address_and_token(delegate, agent):
    agent.token = TOKEN
    remote = delegate(token=TOKEN)
    remote.register(f"http://127.0.0.1:{free_port()}/")

    assert remote.to_the_end()["status"] == "completed"
    assert set(Endpoint.objects.values_list("token", flat=True)) == {""}


@pytest.mark.django_db(transaction=True)
def test_of_many_turns_at_once_one_sends_and_none_calls_inside_a_transaction(delegate, agent, monkeypatch):
    remote, post, inside = delegate(), rpc.post, []
    monkeypatch.setattr(rpc, "post", lambda *call: inside.append(connection.in_atomic_block) or post(*call))
    turns, start = [remote.job for _ in range(4)], threading.Barrier(4)

    def take(job):
        start.wait()
        sending.take_turn(job)
        connection.close()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(take, turns))

    assert remote.to_the_end()["status"] == "completed"
    assert (agent.calls.count("SendMessage"), set(inside)) == (1, {False})
