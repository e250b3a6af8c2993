"""Registering the agents to which work is sent."""

import pytest

from handoffs.models import Endpoint

URL, ELSEWHERE, TOKEN = "http://127.0.0.1:9/a2a", "http://127.0.0.1:9/moved", "made-up-token"


def put(speaker, name="sourcing", **body):
    return speaker.call("PUT", f"/endpoints/{name}", {"url": URL, **body})


def tokens():
    return list(Endpoint.objects.order_by("pk").values_list("token", flat=True))


def test_an_admin_registers_and_others_see_only_names(cast):
    made, shown = put(cast.admin, token=TOKEN), {"name": "sourcing", "url": URL, "has_token": True}

    assert (made.status, made.body) == (201, shown)
    assert cast.admin.get("/endpoints").body == {"items": [shown], "next": None}
    assert (
        cast.agent.get("/endpoints")["items"] == [cast.lead.get("/endpoints/sourcing").body] == [{"name": "sourcing"}]
    )
    assert cast.outsider.get("/endpoints")["items"] == []
    assert cast.outsider.call("DELETE", "/endpoints/sourcing").refusal == (404, "not_found")
    for other in (cast.agent, cast.buyer, cast.reviewer, cast.lead):
        assert put(other).refusal == other.call("DELETE", "/endpoints/sourcing").refusal == (403, "forbidden")


def test_another_spelling_is_the_same_endpoint(cast):
    put(cast.admin, "sourcing-agent")

    assert put(cast.admin, "Sourcing_Agent").status == 200
    assert cast.agent.get("/endpoints")["items"] == [{"name": "Sourcing_Agent"}]


def test_a_token_stays_with_its_address(cast):
    put(cast.admin, token=TOKEN)

    assert (put(cast.admin)["has_token"], tokens()) == (True, [TOKEN])
    assert (put(cast.admin, url=ELSEWHERE)["has_token"], tokens()) == (False, ["", ""])
    assert put(cast.admin, url=ELSEWHERE, token=TOKEN)["has_token"]
    assert not put(cast.admin, url=ELSEWHERE, token=None)["has_token"]


def test_removing_erases_the_token_and_frees_the_name(cast):
    put(cast.admin, token=TOKEN)

    assert cast.admin.call("DELETE", "/endpoints/sourcing").body == {"name": "sourcing"}
    assert (cast.admin.get("/endpoints/sourcing").refusal, tokens()) == ((404, "not_found"), [""])
    assert put(cast.admin).status == 201


@pytest.mark.parametrize(
    ("field", "values"),
    [
        ("url", ["", "a2a", "ftp://a.test/", "http://", "http://a.test:0/", "http://a.test:99999/", "http://[/"]),
        ("url", ["http://a.test/\n", "http://a.test/a b", "http://a.test/#b", "http://xn--/", "http://a.test/\ud800"]),
        ("url", [f"http://me:{TOKEN}@a.test/"]),
        ("token", ["", f"Bearer {TOKEN}", f"{TOKEN}\r\nHost: b", f"{TOKEN}é"]),
        ("name", ["-", "a" * 65, "(a)"]),
    ],
)
def test_bad_input_is_named_and_never_quoted(cast, field, values):
    for value in values:
        refused = put(cast.admin, **{field: value})
        assert refused.invalid == [field], value
        assert TOKEN not in str(refused.body)
