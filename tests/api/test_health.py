"""Readiness without Redis, where the jobs are threads, and the question that spares an idle sweep its queries."""

import math
import threading
import time

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from handoffs.config import embedded
from handoffs.jobs import tasks
from handoffs.models import Event
from handoffs.reads import health
from handoffs.writes import indexing, retention
from tests.support.pages import Visitor


@pytest.fixture
def jobs_here():
    health.last_seen_here["sweep"] = time.monotonic()
    yield
    health.last_seen_here.clear()


def readiness():
    reply = Client().get("/readyz")
    return reply.status_code, reply.json()


@pytest.mark.parametrize(
    ("part", "words"), [("worker", "The worker has stopped."), ("beat", "The scheduler (beat) has stopped.")]
)
def test_a_dead_thread_is_noticed(cast, jobs_here, caplog, part, words):
    release = threading.Event()
    thread = embedded.start_watched(part, release.wait)
    well = {"database": "ok", "worker": "ok", "beat": "ok"}
    assert readiness() == (200, {"status": "ok", "checks": well | {"sweep": "ok"}})
    assert "Restart the server." not in Visitor("rita").read("/")

    release.set()
    thread.join()

    assert readiness() == (503, {"status": "failing", "checks": well | {part: "failing"}})
    assert caplog.messages[-1:] == [f"Not ready, since this fails: {part}"]
    page = Visitor("rita").read("/")
    assert words in page
    assert "Restart the server." in page
    assert words not in Client().get("/signin/").text
    assert Client().get("/healthz").status_code == 200


def test_a_worker_that_hangs_is_noticed_until_it_sweeps_again(db, jobs_here):
    health.last_seen_here["sweep"] -= 61
    assert readiness()[1]["checks"] == {"database": "ok", "worker": "ok", "beat": "ok", "sweep": "failing"}

    tasks.sweep()

    assert readiness()[0] == 200


def test_an_idle_sweep_makes_one_query_and_misses_no_deadline(clock, task, monkeypatch):
    def stored():
        return [event.data["set"]["status"] for event in Event.objects.filter(type="record_changed")]

    # The look for old steps comes once a minute, by the real clock.
    monkeypatch.setattr(retention, "_next_look", math.inf)
    task.agent.add("observation", "The service is up.", recheck="10s")
    clock.run_jobs()
    indexing.catch_up()
    clock.advance(seconds=5)
    with CaptureQueriesContext(connection) as idle:
        tasks.sweep()
    assert (len(idle), stored()) == (1, [])

    clock.advance(seconds=1)
    tasks.sweep()

    assert stored() == ["expired"]
