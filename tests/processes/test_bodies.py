"""Bodies and headers as real clients send them, which Django's test client cannot."""

import json
from contextlib import closing
from dataclasses import replace
from http.client import HTTPConnection

import pytest

from tests.processes.wire import admin_of
from tests.support.server import running_server

LIMIT = 5_000_000


@pytest.fixture(scope="module")
def admin(tmp_path_factory):
    with running_server(tmp_path_factory.mktemp("bodies"), team=False) as server:
        yield admin_of(server)


def note_padded_to(size):
    """The padding comes first, so a body that is cut short is not valid."""
    return json.dumps({"kind": "note", "text": "Größe geprüft."}, ensure_ascii=False).encode().rjust(size)


def in_chunks(body, size=65_536):
    return (body[start : start + size] for start in range(0, len(body), size))


def notes(task):
    return [record["text"] for record in task.get("/records?kind=note")["items"]]


def test_a_chunked_body_is_read_whole(admin):
    task = admin.new_task()

    assert task.send("POST", "/records", in_chunks(note_padded_to(0), size=1)).status == 201
    assert notes(task) == ["Größe geprüft."]


@pytest.mark.parametrize("framed", [bytes, in_chunks])
def test_a_body_at_the_limit_is_taken(admin, framed):
    task = admin.new_task()

    assert task.send("POST", "/records", framed(note_padded_to(LIMIT))).status == 201
    assert notes(task) == ["Größe geprüft."]


@pytest.mark.parametrize("size", [LIMIT + 1, 8 * LIMIT])
@pytest.mark.parametrize("framed", [bytes, in_chunks])
def test_a_body_over_the_limit_gets_a_problem_document(admin, framed, size):
    task = admin.new_task()

    response = task.send("POST", "/records", framed(note_padded_to(size)))

    problem = json.loads(response.content)
    assert (response.status, response.headers["Content-Type"]) == (413, "application/problem+json")
    assert problem["code"] == "too_large"
    assert "5 MB" in problem["detail"]
    assert notes(task) == []


def test_a_refusal_reaches_a_client_that_is_still_sending(admin):
    response = replace(admin.new_task(), token="unknown").send("POST", "/records", note_padded_to(LIMIT))

    assert (response.status, json.loads(response.content)["code"]) == (401, "unauthenticated")


def test_a_content_type_that_names_no_real_charset_is_read_as_utf8(admin):
    headers = {"Authorization": f"Bearer {admin.token}", "Content-Type": "application/json; charset=hex"}

    with closing(HTTPConnection("127.0.0.1", admin.port, timeout=30)) as connection:
        connection.request("GET", "/api/v1/tasks?state=done", headers=headers)
        assert json.load(connection.getresponse()) == {"items": [], "next": None}


def test_a_key_that_the_web_server_cannot_pass_on_is_refused(admin):
    task = admin.new_task()

    reply = replace(task, run="any").post("/records", {"kind": "note", "text": "Once."}, key="für-7")

    assert (reply.refusal, notes(task)) == ((422, "invalid"), [])
    assert [error["field"] for error in reply.body["errors"]] == ["Idempotency-Key"]


@pytest.mark.parametrize(("cookie", "said"), [("shop=Zoë", "cookie is in the way"), ("shop=Zoe", "form has expired")])
def test_a_form_says_when_another_cookie_has_hidden_ours(admin, cookie, said):
    with closing(HTTPConnection("127.0.0.1", admin.port, timeout=30)) as connection:
        connection.request("POST", "/signin/", headers={"Cookie": cookie.encode()})
        response = connection.getresponse()
        assert (response.status, said in response.read().decode()) == (403, True)
