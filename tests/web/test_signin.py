import pytest
from django.contrib.auth.hashers import make_password
from django.core.management import CommandError, call_command
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from handoffs.models import Membership, Person, Project
from handoffs.writes import people, signin_links
from tests.support.pages import Visitor, words

PASSWORD = "a long made-up phrase"
NEW = {"new_password1": PASSWORD, "new_password2": PASSWORD}


def signs_in(name, password):
    return Client().post("/signin/", {"username": name, "password": password}).status_code == 302


def test_a_link_works_once(cast, client):
    link = signin_links.create("rita")

    assert Client().head(link).status_code == 405
    assert "Inbox" in words(client.get(link, follow=True))
    assert "That link has been used" in words(Client().get(link))


def test_a_link_leads_on_to_the_page_that_asked_for_a_sign_in_and_to_no_other_site(task, client):
    client.get(f"/tasks/{task.id}/", follow=True)
    assert client.get(signin_links.create("rita")).url == f"/tasks/{task.id}/"

    client.cookies["handoffs_wanted"] = "//elsewhere.example/"
    assert client.get(signin_links.create("rita")).url == "/"


def test_a_link_lasts_a_day(clock, cast, client):
    link = signin_links.create("rita")
    clock.advance(hours=25)

    assert client.get(link).status_code == 403


@pytest.mark.parametrize("guess", ["", "rita", "password", "!"])
def test_nobody_has_a_password_until_they_set_one(cast, guess):
    assert not signs_in("rita", guess)


@pytest.mark.parametrize(
    ("saved", "typed"),
    [("Ada King", " ada  KING "), ("José", "Jose\u0301"), ("Jose\u0301", "josé"), ("Mª Luisa", "Mª Luisa")],
)
def test_a_name_signs_in_however_it_is_typed(db, saved, typed):
    person = people.create_person(saved, password_hash=make_password(PASSWORD))

    assert (signs_in(typed, PASSWORD), signs_in(typed, PASSWORD.upper())) == (True, False)
    assert signin_links.find(signin_links.create(typed).split("/")[2]).person == person


def test_an_attempt_looks_up_one_person(cast):
    with CaptureQueriesContext(connection) as made:
        assert not signs_in("RITA", PASSWORD)

    (look_up,) = (query["sql"] for query in made if "handoffs_person" in query["sql"])
    assert """WHERE "handoffs_person"."likeness" = 'rita'""" in look_up


def test_manage_py_makes_no_superuser_who_could_be_taken_for_someone_else(cast):
    with pytest.raises(CommandError, match="already taken"):
        call_command("createsuperuser", interactive=False, username="Rita", email="")


def test_a_mail_address_signs_nobody_in_and_the_page_says_so(db, client):
    people.create_person("sam", "sam@example.com", make_password(PASSWORD))

    page = client.post("/signin/", {"username": "sam@example.com", "password": PASSWORD})

    assert "not your mail address" in words(page)


def test_a_password_is_set_and_then_changed_only_with_the_old_one_or_a_link(rita, client):
    assert "too short" in words(rita.do("/account/", new_password1="short", new_password2="short"))
    assert "Your password is saved." in words(rita.do("/account/", **NEW))
    assert signs_in("rita", PASSWORD)

    other = dict.fromkeys(NEW, "another made-up phrase")
    assert list(rita.do("/account/", **other).context["form"].errors) == ["old_password"]
    client.get(signin_links.create("rita"))
    client.post("/account/", other)
    assert (signs_in("rita", PASSWORD), signs_in("rita", "another made-up phrase")) == (False, True)


def test_a_superuser_from_manage_py_holds_every_role(db, client):
    Person.objects.create_superuser("sam", password=PASSWORD)

    client.post("/signin/", {"username": "sam", "password": PASSWORD})

    assert "You are reviewer, buyer, lead and admin." in words(client.get("/projects/"))

    Membership.objects.all().delete()
    client.logout()
    client.post("/signin/", {"username": "sam", "password": PASSWORD})
    assert "You are not in any project." in words(client.get("/projects/"))


def test_signing_out(rita):
    assert rita.do("/signout/").redirect_chain == [("/signin/", 302)]
    assert rita.get("/")["Location"] == "/signin/?next=/"


def test_an_expired_sign_in_sends_the_whole_page_to_sign_in(task, client):
    headers = {"HX-Request": "true", "HX-Current-URL": f"http://testserver/tasks/{task.id}/"}

    response = client.get(f"/tasks/{task.id}/do/note/", headers=headers)

    assert (response["HX-Redirect"], response.content) == (f"/signin/?next=/tasks/{task.id}/", b"")


def test_a_form_from_another_site_is_refused(rita, task):
    rita.handler.enforce_csrf_checks = True

    response = rita.do(f"/tasks/{task.id}/do/stop/")

    assert (response.status_code, task.lead.get()["state"]) == (403, "active")


def test_only_a_lead_sets_the_projects_policy(rita, task):
    url = f"/projects/{Project.objects.get(name='default').pk}/policies/review/"

    assert (rita.do(url, review="never").status_code, Visitor("otto").do(url, review="never").status_code) == (403, 404)
    assert task.lead.get()["review"] == "always"
    Visitor("lee").do(url, review="flagged")
    assert task.lead.get()["review"] == "flagged"
