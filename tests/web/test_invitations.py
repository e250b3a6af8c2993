import pytest
from django.test import Client

from handoffs.models import Invitation, Membership, Person, Token
from handoffs.rules.access import Role
from handoffs.writes import provisioning
from tests.support.database import every_row, unchanged
from tests.support.forms import PageForm
from tests.support.pages import Visitor, words
from tests.support.projects import history, invite, settings_of
from tests.support.races import together

PASSWORD = "plum orchard lantern"


def join(link, name="Noor", client=None, **fields):
    sent = {"name": name, "new_password1": PASSWORD, "new_password2": PASSWORD} | fields
    return (client or Client()).post(link, sent, follow=True)


def held_by(name):
    return set(Membership.objects.filter(person__username=name).values_list("project__name", "role"))


def test_a_new_person_joins_with_a_name_and_a_password(clock, ada, client):
    link = invite(ada, roles=["buyer", "reviewer"], email="noor@example.com")
    assert link.split("/")[2] not in repr(every_row()) + repr(dict(ada.session)) + ada.read(
        f"{settings_of()}invitations/"
    )

    otto = Visitor("otto")
    with unchanged():
        assert [client.head(link).status_code, otto.get(link).status_code] == [200, 200]
        form = PageForm(client.get(link), "name")
    arrived = form.send(name="Noor", new_password1=PASSWORD, new_password2=PASSWORD)

    assert "You have joined the project default." in words(arrived)
    assert held_by("Noor") == {("default", "reviewer"), ("default", "buyer")}
    assert Person.objects.get(username="Noor").email == "noor@example.com"
    assert Client().login(username="Noor", password=PASSWORD)
    named = f"invitation {Invitation.objects.get().pk} for noor@example.com"
    assert history(ada) == [
        ("Noor", f"Accepted {named} from ada, as reviewer and buyer."),
        ("ada", f"Created {named}, as reviewer and buyer, until 2027-03-08."),
    ]


def test_one_who_is_signed_in_gains_the_roles_and_nothing_else_of_theirs_changes(ada):
    link, otto = invite(ada, email="ada@example.com"), Visitor("otto")
    before = Person.objects.values().get(username="otto")

    assert ["You have joined" in words(otto.do(link)) for _ in range(2)] == [True, True]

    assert held_by("otto") == {("elsewhere", "admin"), ("default", "reviewer")}
    assert Person.objects.values().get(username="otto") == before
    ada.do(f"{settings_of()}members/{before['id']}/remove/")
    assert (otto.post(link).status_code, held_by("otto")) == (410, {("elsewhere", "admin")})


@pytest.mark.parametrize("name", ["otto", "OTTO", " otto ", "\uff4ftto", "Handoffs", "Bot", "<b>", ""])
def test_nobody_joins_as_someone_else(ada, name):
    link = invite(ada)

    with unchanged():
        refused = join(link, name)

    assert (refused.status_code, list(refused.context["form"].errors)) == (422, ["name"])


def test_an_agents_name_stays_taken_once_its_token_is_revoked_and_only_in_its_project(ada):
    provisioning.create_token(Role.AGENT, "scout", "elsewhere")
    provisioning.revoke_token(Token.objects.get(name="bot").pk)
    link = invite(ada)

    assert "An agent in this project has that name." in words(join(link, "bot"))
    assert "You have joined" in words(join(link, "scout"))


def test_a_weak_password_or_a_form_from_another_site_uses_nothing_up(ada):
    link = invite(ada)

    with unchanged():
        assert "too short" in words(join(link, new_password1="short", new_password2="short"))
        assert join(link, client=Client(enforce_csrf_checks=True)).status_code == 403


def test_one_who_holds_the_roles_already_leaves_it_for_someone_else(ada, rita):
    link = invite(ada)

    with unchanged():
        assert "left for someone else" in words(rita.post(link))


@pytest.mark.parametrize("why", ["has been used", "was revoked", "has expired", "no such invitation"])
def test_a_dead_link_says_why(clock, ada, client, why):
    link, otto = invite(ada, expires_at=1), Visitor("otto")
    if why == "has been used":
        join(link, "First")
    elif why == "was revoked":
        ada.do(f"{settings_of()}invitations/{Invitation.objects.get().pk}/revoke/")
    elif why == "has expired":
        clock.advance(days=1)
    else:
        link = f"{link[:-2]}/"

    with unchanged():
        pages = [client.get(link), join(link), otto.post(link)]

    assert {(page.status_code, why in words(page)) for page in pages} == {(404 if "no such" in why else 410, True)}


def test_sending_the_form_again_makes_no_second_invitation_and_shows_no_link(ada):
    form = PageForm(ada.get(f"{settings_of()}invitations/"), "form_key")

    first, second = (words(form.send(expires_at="7")) for _ in range(2))

    assert ("/join/" in first, "/join/" in second, "created already" in second) == (True, False, True)
    assert Invitation.objects.count() == 1


def test_of_two_who_accept_at_once_one_joins(transactional_db):
    provisioning.ensure_member("ada", provisioning.ensure_project(), Role.ADMIN)
    link = invite(Visitor("ada"))

    statuses = together(lambda: join(link, "One").status_code, lambda: join(link, "Two").status_code)

    assert (sorted(statuses), Person.objects.count(), Membership.objects.count()) == ([200, 410], 2, 2)
