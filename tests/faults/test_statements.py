"""Whichever SQL statement of a write fails, the write is saved whole or not at all, and its retry has one effect."""

import errno
import random
from collections import Counter
from contextlib import suppress
from functools import partial
from unittest.mock import Mock, patch
from uuid import uuid4

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import DatabaseError
from django.utils import timezone

from handoffs.api.root import api
from handoffs.models import Delivery, Job, Person, Record, Step, Task
from handoffs.reads.actors import actors_of_person
from handoffs.reads.sources import documents_of
from handoffs.rules.rates import Rate
from handoffs.web.documents.uploading import NEW
from handoffs.writes import channels, couriers, freezing, jobs, uploads
from handoffs.writes.schemas.channels import NewChannel
from tests.faults import signins
from tests.faults.jobs import JOBS, freezing_the_next_handoff, gathering_notifications
from tests.faults.length import LENGTH, SEED
from tests.faults.statements import COMMIT, Failing, contents, effect
from tests.faults.writes import WRITES
from tests.signin.provider import running_provider
from tests.support import services
from tests.support.a2a import Remote, at_once
from tests.support.a2a_server import agent_in_thread
from tests.support.database import ledger_problems
from tests.support.pages import words
from tests.support.receivers import http_receiver
from tests.support.services import eventually
from tests.support.transcripts import STORY, claude

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.usefixtures("quiet")]

_CORE = ("/tasks", "/records", "/revisions", "/handoffs", "/runs", "/steps", "/actions", "/delegations", "/completion")
# PostgreSQL takes several times as long, so it gets the other routes only at length.
ROUTES = [name for name in WRITES if name.endswith(_CORE) or LENGTH > 1 or not services.ON_POSTGRESQL]


def to_fail(statements, name):
    """Short of full length a seeded quarter, and the last two, which show a write that commits before its end."""
    numbers = range(1, len(statements) + 1)
    if LENGTH > 1 or (name.endswith(_CORE) and not services.ON_POSTGRESQL):
        return numbers
    return sorted({*random.Random(f"{SEED} {name}").sample(numbers, len(numbers) // 4), *numbers[-2:]})


@pytest.fixture
def new_task(clock, cast):
    """Alone in being active, so that what one arrangement leaves gives the next no more to do."""
    made = []

    def make():
        for earlier in made[-1:]:
            earlier.buyer.post("/stop")
        made.append(cast.new_task(allow=["mail.send"]))
        return made[-1]

    return make


def test_no_writing_route_is_left_out():
    described = api.get_openapi_schema(path_prefix="/")["paths"]

    writing = {f"{method.upper()} {path}" for path, methods in described.items() for method in methods.keys() - {"get"}}

    assert writing == WRITES.keys()


@pytest.mark.parametrize("route", ROUTES)
def test_a_write_is_whole_or_absent_and_its_retry_has_one_effect(new_task, clock, route):
    method = route.split()[0]

    def arrange():
        write = WRITES[route](new_task())
        clock.advance(seconds=0.1)
        return partial(write.send, method), contents()

    send, before = arrange()
    with Failing() as undisturbed:
        first = send()
    whole = effect(before, after := contents())
    assert (first.status < 300, bool(whole) or route.endswith("/diff")) == (True, True), first.body
    # As when only the reply was lost.
    again = send()
    assert contents() == after
    assert again.status < 300 or method == "DELETE", again.body
    assert not again.body.get("go") or route.endswith(("/steps", "/renew", "/calls"))

    send, before = arrange()
    for number in to_fail(undisturbed.seen, route):
        with Failing(number) as failing:
            reply = send()
        done = effect(before, contents())
        assert failing.failed, number
        if not done:
            assert reply.refusal == (500, "server_error"), failing.failed
            continue
        # The fault came after the commit. Only a purge has anything left to do by then, and its job says so.
        assert done == whole or route.endswith("/purge"), failing.failed
        send()
        assert effect(before, contents()) == whole, failing.failed
        send, before = arrange()

    assert (send().status, effect(before, contents())) == (first.status, whole)
    assert ledger_problems() == []
    print(f"{len(undisturbed.seen)} statements, {undisturbed.seen.count(COMMIT)} commits")


def fail_each_statement_of(way):
    def ends_well(attempt, reply):
        attempt.finish()
        return (reply.status_code, attempt.browser.name, effect(before, contents())) == (status, attempt.name, whole)

    attempt, before = signins.as_someone_new(way), contents()
    with Failing() as undisturbed:
        status = attempt.send().status_code
    attempt.finish()
    whole = effect(before, contents())
    assert (status < 400, attempt.browser.name) == (True, attempt.name)

    for number in to_fail(undisturbed.seen, way.__name__):
        attempt = signins.as_someone_new(way)
        before, was = contents(), attempt.browser.name
        with Failing(number) as failing:
            reply = attempt.send()
        assert failing.failed, number
        if reply.status_code != status:
            assert (reply.status_code, "it is safe to try again" in words(reply)) == (500, True), failing.failed
            assert (effect(before, contents()), attempt.browser.name) == ({}, was), failing.failed
            attempt.start_over()
            reply = attempt.send()
        assert ends_well(attempt, reply), failing.failed
    print(f"{len(undisturbed.seen)} statements, {undisturbed.seen.count(COMMIT)} commits")


@pytest.mark.parametrize("way", signins.WAYS)
def test_a_sign_in_is_whole_or_absent_and_a_second_try_works(cast, way):
    fail_each_statement_of(way)


def test_a_password_that_could_not_be_checked_does_not_count_as_wrong(cast, settings):
    settings.HANDOFFS_LIMITS = settings.HANDOFFS_LIMITS | dict.fromkeys(("ACCOUNT", "ADDRESS"), Rate(1, 900))
    attempt = signins.by_password("sam")

    with Failing(1):
        failed = attempt.send()

    assert (failed.status_code, attempt.send().status_code) == (500, 302)


class TestThroughTheProvider:
    @pytest.fixture(scope="class")
    @classmethod
    def provider(cls):
        with running_provider() as provider:
            yield provider

    @pytest.fixture(autouse=True)
    def configured(self, cast, provider):
        with signins.provider_in_this_process(provider):
            yield

    @pytest.mark.parametrize("way", signins.THROUGH_THE_PROVIDER if LENGTH > 1 else [signins.back_from_the_provider])
    def test_each_step_is_whole_or_absent_and_a_second_try_works(self, way):
        fail_each_statement_of(way)

    def test_reloading_the_page_of_the_fault_says_to_begin_again(self):
        attempt = signins.back_from_the_provider("sam")
        with patch("handoffs.web.oidc.views.login", side_effect=DatabaseError):
            assert attempt.send().status_code == 500

        assert "That sign-in has expired" in words(attempt.send())


@pytest.mark.parametrize("job", JOBS)
def test_a_job_is_done_whole_or_left_to_be_done_again(new_task, clock, settings, job):
    settings.HANDOFFS_MAIL, settings.HANDOFFS_URL = True, "http://localhost"

    def rows():
        """A job that failed is put off, which is no part of its work."""
        Job.objects.filter(attempts__gt=0).update(attempts=0, last_error="", run_at=due)
        return contents()

    do, before = job(new_task(), clock), contents()
    with Failing() as undisturbed:
        do()
    whole = effect(before, contents())
    assert whole

    def arrange():
        do = job(new_task(), clock)
        Job.objects.filter(run_at__lte=timezone.now()).update(run_at=timezone.now())
        return do, timezone.now(), contents()

    do, due, before = arrange()
    for number in to_fail(undisturbed.seen, job.__name__):
        with Failing(number) as failing, suppress(DatabaseError):
            do()
        if done := effect(before, rows()):
            assert done == whole, failing.failed
            do, due, before = arrange()
    do()

    assert (effect(before, contents()), ledger_problems()) == (whole, [])
    print(f"{len(undisturbed.seen)} statements, {undisturbed.seen.count(COMMIT)} commits")


def test_a_full_disk_does_not_lengthen_a_jobs_pause_and_a_bug_does(new_task, clock, monkeypatch):
    do = freezing_the_next_handoff(new_task(), clock)

    def pause_after(error):
        monkeypatch.setattr(freezing, "freeze", Mock(side_effect=error))
        for _ in range(6):
            clock.advance(minutes=5)
            do()
        return (Job.objects.get(kind=Job.PREPARE_HANDOFF).run_at - timezone.now()).total_seconds()

    assert (pause_after(OSError(errno.ENOSPC, "Full")), pause_after(KeyError())) == (2, 32)


def test_work_is_sent_to_an_endpoint_at_most_once_and_never_silently_dropped(clock, cast, monkeypatch):
    """A call lies between this job's transactions, so it cannot be whole or absent."""
    monkeypatch.setattr(couriers, "hand_over", at_once)

    def send(failing):
        remote, sent = Remote(cast.new_task(), clock, agent.url), len(agent.executions)
        job = remote.job.pk
        clock.advance(seconds=2)
        with failing, suppress(DatabaseError):
            jobs.run_job(job)
        eventually(lambda: remote.turn() in [("completed", "sent"), ("open", "unknown")])
        outcome = remote.record()["status"], len(agent.executions) - sent
        remote.parent.buyer.post("/stop")
        return outcome

    with agent_in_thread() as agent:
        undisturbed = Failing()
        assert send(undisturbed) == ("completed", 1)
        numbers = range(1, len(undisturbed.seen) + 1, 1 if LENGTH > 1 else 8)
        outcomes = Counter(send(Failing(number)) for number in numbers)

    print(dict(outcomes))
    assert outcomes.keys() <= {("completed", 1), ("open", 1), ("open", 0)}
    assert ledger_problems() == []


def test_a_notification_is_never_lost_and_a_repeat_of_it_has_the_same_id(new_task, clock, settings, monkeypatch):
    """A call lies between its transactions too, and here a repeat does less harm than silence."""
    monkeypatch.setattr(couriers, "hand_over", at_once)
    settings.HANDOFFS_URL = "http://localhost"

    def deliver(failing):
        receiver.posts.clear()
        gathering_notifications(new_task(), clock)()
        job = Job.objects.get(kind=Job.DELIVER).pk
        with failing, suppress(DatabaseError):
            jobs.run_job(job)
        for _ in range(2):
            clock.advance(seconds=15)
            jobs.sweep()
        delivery = Delivery.objects.latest("pk")
        assert (delivery.state, Job.objects.filter(kind=Job.DELIVER).count()) == ("sent", 0), failing.failed
        assert {post.headers["webhook-id"] for post in receiver.posts} == {delivery.key}, failing.failed
        return len(receiver.posts)

    with http_receiver() as receiver:
        (admin,) = actors_of_person(Person.objects.get(username="ada")).values()
        channels.add(admin, NewChannel(name="hook", kind="webhook", url=receiver.url, hears=["handoff"]))
        undisturbed = Failing()
        assert deliver(undisturbed) == 1
        copies = Counter(deliver(Failing(number)) for number in to_fail(undisturbed.seen, "delivering"))

    print(f"{len(undisturbed.seen)} statements, copies: {dict(copies)}")
    assert copies.keys() == {1, 2}


def test_of_documents_uploaded_together_each_is_whole_and_sending_them_again_adds_the_rest(new_task):
    """The form makes the API's write once for each file."""
    browser = signins.Browser("bea")

    def upload(failing):
        task = new_task()

        def send():
            files = [SimpleUploadedFile(name, f"The quote in {name}".encode()) for name in ("a.txt", "b.txt")]
            browser.post(f"/tasks/{task.id}/documents/", {"file": files, "replaces": NEW})

        before = contents()
        with failing:
            send()
        send()
        assert sorted(documents_of(Task.objects.get(key=task.id))) == ["a.txt", "b.txt"], failing.failed
        return effect(before, contents())

    whole = upload(undisturbed := Failing())

    assert [number for number in to_fail(undisturbed.seen, "documents") if upload(Failing(number)) != whole] == []
    assert ledger_problems() == []


def test_an_uploaded_transcript_is_read_once_and_to_its_end(cast, clock):
    """It is saved in parts, so the next attempt must go on where this one broke off."""
    bea = Person.objects.get(username="bea")
    (buyer,) = actors_of_person(bea).values()

    def read(failing):
        # Or it would count as more of the conversation that was imported before.
        transcript = claude(STORY).replace(b'"s1"', f'"{uuid4()}"'.encode())
        upload = uploads.receive(buyer, bea, SimpleUploadedFile("chat.jsonl", transcript))
        before = Task.objects.count(), Record.objects.count(), Step.objects.count()
        with failing, suppress(DatabaseError):
            uploads.read_due()
        clock.advance(seconds=uploads.HOLD.total_seconds())
        uploads.read_due()
        upload.refresh_from_db()
        assert (upload.percent, upload.error, upload.due_at) == (100, "", None), failing.failed
        return [model.objects.count() - was for model, was in zip((Task, Record, Step), before, strict=True)]

    whole = read(undisturbed := Failing())
    numbers = range(1, len(undisturbed.seen) + 1, 1 if LENGTH > 1 else 12)

    assert all(whole)
    assert {number: saved for number in numbers if (saved := read(Failing(number))) != whole} == {}
    assert ledger_problems() == []
