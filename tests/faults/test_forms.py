"""Whichever SQL statement of a page's form fails, nothing of it is saved. Sent twice, a form has one effect."""

import random
from contextlib import nullcontext
from dataclasses import replace

import pytest
from django.db import transaction
from django.utils import timezone

from handoffs.models import Identity, Person
from handoffs.reads.actors import project_of
from handoffs.writes import administration
from tests.access.test_every_route_with_every_role import CASES, Callers
from tests.faults.length import LENGTH, SEED
from tests.faults.statements import Failing, FailingAtTheEnd, changes_among, contents, effect

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.usefixtures("quiet")]

_CHANNEL = {"name": "new", "kind": "webhook", "url": "http://127.0.0.1:9/", "hears": "handoff"}
_PASSWORD = dict.fromkeys(("new_password1", "new_password2"), "a long made-up phrase")
# Who sends what, in place of an admin with the fields of the table of access.
FILLED = {
    "/account/": [("admin", {"email": "new@example.com"}), ("admin", _PASSWORD)],
    "/join/{secret}/": [("outsider", {}), ("nobody", {"name": "ivy", **_PASSWORD})],
    "/projects/{project}/members/{person}/": [("admin", {"roles": "buyer"})],
    "/projects/{project}/invitations/": [("admin", {"roles": "lead", "expires_at": "7", "email": "ivy@example.com"})],
    "/projects/{project}/notifications/channels/new/": [("admin", _CHANNEL)],
    "/projects/{project}/notifications/channels/{channel}/": [("admin", _CHANNEL)],
}
# Nothing but the session, that is. test_statements.py fails the statements of those that sign someone in or out.
SAVE_NOTHING = {
    *("/signin/", "/signout/", "/oidc/start/", "/oidc/link/"),
    *("/projects/{project}/types/{name}/", "/tasks/{task}/snapshots/{ref}/"),
}
# These need a state of their own. They make writes of the API, which test_statements.py brings to that state.
LEFT_TO_THE_API = {
    *("/projects/{project}/types/_new/", "/projects/{project}/types/{name}/edit/", "/tasks/{task}/purge/"),
    *("/tasks/{task}/requirements/edit/", "/tasks/{task}/requirements/{ref}/confirm/", "/tasks/{task}/documents/"),
    *("force-now", "cancel-handoff", "resume", "finish", "accept", "vouch", "dealt-with"),
}
# Whoever asks again has lost the reply that showed the secret.
MEANT_TO_REPEAT = "/projects/{project}/notifications/channels/{channel}/secret/"


def forms_among(cases):
    for case in cases:
        if case.method == "POST" and (case.act or case.route) not in SAVE_NOTHING | LEFT_TO_THE_API:
            for caller, fields in FILLED.get(case.route, [("admin", case.who.body or {})]):
                yield replace(case, who=replace(case.who, body=fields | {"form_key": "once"})), caller


@pytest.fixture
def callers(clock, cast, settings, monkeypatch):
    settings.HANDOFFS_MAIL = True
    monkeypatch.setattr("handoffs.reads.inbox.count_yours", lambda actors, now: 0)
    settings.HANDOFFS_OIDC = {"name": "Provider", "settings": {"server_url": "https://id.invalid"}}
    Person.objects.filter(username="ada").update(email="ada@example.com")
    ada = Person.objects.get(username="ada")
    Identity.objects.create(person=ada, issuer="https://id.invalid", subject="1", linked_at=timezone.now())
    callers = Callers(cast)
    callers.client.raise_request_exception = False
    return callers


def faults_of(callers, case, caller):
    """Nothing is ever committed, so every form meets the same state."""
    before = contents()
    with transaction.atomic():
        with Failing() as undisturbed:
            status = callers.send(case, caller).status_code
        once = contents()
        callers.send(case, caller)
        again = effect(once, contents())
        transaction.set_rollback(True)
    if status >= 400 or once == before:
        yield f"gives {status} and saves {dict(effect(before, once))}: fill it in, or say why not"
        return
    if again and case.route != MEANT_TO_REPEAT:
        yield f"has a second effect: {dict(again)}"

    def attempts():
        yield (last := FailingAtTheEnd(changes_among(undisturbed.seen)))
        earlier = range(1, last.number)
        yield from map(Failing, earlier if LENGTH > 1 else random.Random(f"{SEED} {case}").sample(earlier, 1))

    for failing in attempts():
        with failing:
            status = callers.send(case, caller).status_code
        if (status, left := effect(before, contents())) != (500, {}):
            yield f"gives {status} and leaves {dict(left)}, after a fault in {failing.failed}"
            return


def test_each_is_whole_or_absent_and_a_second_click_has_no_effect(callers):
    acts = list(forms_among(CASES["acts"]))
    acts = acts if LENGTH > 1 else random.Random(SEED).sample(acts, len(acts) // 4)

    forms = [*forms_among(CASES["pages"]), *acts]
    faults = [f"{case}: {fault}" for case, caller in forms for fault in faults_of(callers, case, caller)]

    print(f"{len(forms)} forms")
    assert not faults, "\n".join(faults)


def test_control_a_form_that_commits_before_its_end_is_found(callers, monkeypatch):
    monkeypatch.setattr(administration, "together", nullcontext)
    monkeypatch.setattr(administration, "lock_project", project_of)
    revoking = next(form for form in forms_among(CASES["pages"]) if form[0].route.endswith("{invitation}/revoke/"))

    (fault,) = faults_of(callers, *revoking)

    assert fault.startswith("gives 500 and leaves {'+handoffs_invitation': 1, '-handoffs_invitation': 1}")
