"""Redis only hurries the jobs along: neither a write nor a job depends on it."""

import os
import signal

import psycopg
import pytest
from redis import Redis

from tests.processes.wire import admin_of
from tests.support.services import eventually, redis_process

REGENERATED = ["stale", "pending"]


def task_with_stale_handoff(admin):
    task = admin.new_task()
    task.post("/handoffs")
    task.add("decision", "Keep the columns.")
    return task


def test_the_wake_message_alone_regenerates(team):
    team.serve()
    team.spawn("worker")

    task = task_with_stale_handoff(admin_of(team))

    eventually(lambda: task.handoff_statuses() == REGENERATED)


def test_the_sweep_alone_catches_up_after_a_flush(team, redis_port):
    team.serve()
    task = task_with_stale_handoff(admin_of(team))
    with Redis("127.0.0.1", redis_port) as broker:
        assert broker.llen("handoffs") > 0
        broker.flushall()
    assert task.handoff_statuses() == ["stale"]

    team.spawn("worker")
    team.spawn("beat")

    eventually(lambda: task.handoff_statuses() == REGENERATED)


def test_writes_go_on_while_redis_is_down_and_jobs_resume_when_it_is_back(team, redis, redis_port):
    team.serve()
    team.spawn("worker")
    team.spawn("beat")
    admin = admin_of(team)
    before = task_with_stale_handoff(admin)
    eventually(lambda: before.handoff_statuses() == REGENERATED)
    redis.kill()
    redis.wait()

    during = task_with_stale_handoff(admin)

    eventually(lambda: "refused" in team.log("beat") and "refused" in team.log("worker"))
    assert during.handoff_statuses() == ["stale"]
    assert "Traceback" not in team.log("beat")
    with redis_process(redis_port):
        eventually(lambda: during.handoff_statuses() == REGENERATED, seconds=60)


@pytest.mark.parametrize("connected", [False, True], ids=["before connecting", "once connected"])
def test_a_write_is_answered_while_redis_hangs(team, redis, connected):
    team.serve()
    admin = admin_of(team)
    if connected:
        task_with_stale_handoff(admin)
    redis.send_signal(signal.SIGSTOP)

    task = task_with_stale_handoff(admin)

    assert task.handoff_statuses() == ["stale"]
    assert "Could not wake a worker" in team.log()


def test_every_process_outlives_the_loss_of_its_database_connections(team):
    team.serve()
    team.spawn("worker")
    team.spawn("beat")
    admin = admin_of(team)
    before = task_with_stale_handoff(admin)
    eventually(lambda: before.handoff_statuses() == REGENERATED)

    with psycopg.connect(team.env["HANDOFFS_DATABASE_URL"]) as database:
        others = "pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
        assert database.execute(f"SELECT pg_terminate_backend(pid, 5000) FROM {others}").fetchall()

    after = task_with_stale_handoff(admin)
    eventually(lambda: after.handoff_statuses() == REGENERATED)


def test_the_worker_and_beat_stop_cleanly(team):
    team.serve()
    team.spawn("worker")
    team.spawn("beat")
    task = admin_of(team).new_task()
    task.add("observation", "The service is up.", recheck="1s")
    eventually(lambda: task.events("record_changed"))

    for name, process in team.processes.items():
        os.kill(process.pid, signal.SIGTERM)
        assert process.wait(timeout=30) == 0, name
        assert "Traceback" not in team.log(name)
    assert sorted(path.name for path in team.folder.iterdir()) == ["beat.log", "data", "serve.log", "worker.log"]
