import pytest
from django.urls import reverse

from handoffs.models import Endpoint, Project
from tests.support.pages import Visitor, words

URL, TOKEN = "http://127.0.0.1:9/a2a", "made-up-token"


@pytest.fixture
def page(cast):
    return reverse("endpoints", kwargs={"project": Project.objects.get(name="default").pk})


def submit(visitor, path, **fields):
    return visitor.post(path, fields, follow=True)


def saved():
    return list(Endpoint.objects.filter(current=True).values_list("name", "url", "token"))


def test_an_admin_adds_changes_and_removes_an_endpoint(ada, page):
    assert "None yet." in ada.read(page)

    for _ in range(2):
        added = submit(ada, page, name="sourcing agent", url=URL, token=TOKEN)
    assert f"sourcing agent {URL} No open delegations. Has a token. Saved by ada" in words(added)
    assert TOKEN.encode() not in added.content + ada.get(f"{page}sourcing agent/").content

    submit(ada, f"{page}sourcing agent/", url=URL)
    assert saved() == [("sourcing agent", URL, TOKEN)]
    assert "goes to this address, with no token." in words(
        submit(ada, f"{page}sourcing agent/", url=URL, drop_token="on")
    )

    assert "It has no open delegations." in ada.read(f"{page}sourcing agent/remove/")
    for _ in range(2):
        assert "The endpoint is removed." in words(submit(ada, f"{page}sourcing agent/remove/"))
    assert saved() == []


def test_a_mistake_is_explained_and_the_token_is_not_sent_back(ada, page):
    submit(ada, page, name="sourcing", url=URL)

    wrong = submit(ada, page, name="other", url="agents.test", token=TOKEN)
    taken = submit(ada, page, name="Sourcing", url=f"{URL}/2")

    assert (wrong.status_code, TOKEN.encode() in wrong.content) == (422, False)
    assert "Give the agent's JSON-RPC address" in words(wrong)
    assert "There is already an endpoint called sourcing." in words(taken)
    assert saved() == [("sourcing", URL, "")]


def test_other_members_see_names_and_change_nothing(ada, bea, page):
    submit(ada, page, name="sourcing", url=URL)

    assert "sourcing No open delegations." in bea.read(page)
    assert URL.encode() not in bea.get(page).content
    for path in ("", "sourcing/", "sourcing/remove/"):
        assert submit(bea, page + path, name="other", url=URL).status_code == 403
    assert (bea.get(f"{page}sourcing/").status_code, Visitor("otto").get(page).status_code) == (403, 404)
