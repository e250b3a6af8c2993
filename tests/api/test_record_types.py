"""Defining and reading a project's record types."""

from functools import partial

import pytest

from handoffs.models import RecordType
from handoffs.writes import record_types
from tests.support.api import Answer
from tests.support.races import together
from tests.support.record_types import PURCHASE, SENTENCES

STAMP = {"author": "ada", "at": "2027-03-01T09:00:00Z"}


def put(speaker, name, body=None):
    return speaker.call("PUT", f"/types/{name}", body)


def test_a_change_is_a_new_version_and_the_old_one_stays(clock, cast):
    reordered = PURCHASE | {"ask_schema": dict(reversed(PURCHASE["ask_schema"].items()))}

    assert put(cast.admin, "Purchase", PURCHASE) == Answer(201, {"name": "Purchase", "version": 1})
    assert put(cast.admin, "purchase", reordered) == Answer(200, {"name": "Purchase", "version": 1})
    assert put(cast.admin, "PURCHASE") == Answer(201, {"name": "Purchase", "version": 2})

    first = cast.agent.get("/types/purchase?version=1").body
    assert first == {"name": "Purchase", "version": 1, **STAMP, **PURCHASE, "gate_sentences": SENTENCES}
    assert list(first["ask_schema"]["properties"]) == ["item", "budget", "needed_by"]
    empty = {"ask_schema": {}, "result_schema": {}, "gates": [], "gate_sentences": []}
    assert cast.agent.get("/types/purchase").body == {"name": "Purchase", "version": 2, **STAMP, **empty}
    assert cast.agent.get("/types").body == {"items": [{"name": "Purchase", "version": 2, **STAMP}], "next": None}


def test_true_in_place_of_one_is_a_change(cast):
    versions = [put(cast.admin, "t", {"gates": [{"field": "a", "op": "=", "value": v}]})["version"] for v in (1, True)]
    assert versions == [1, 2]


def test_only_an_admin_defines_and_only_the_project_reads(cast):
    refusals = {put(speaker, "t").refusal for speaker in (cast.agent, cast.buyer, cast.lead, cast.reviewer)}
    put(cast.admin, "t")

    assert refusals == {(403, "forbidden")}
    assert cast.outsider.get("/types/t").refusal == (404, "not_found")
    assert cast.outsider.get("/types")["items"] == []


def test_what_is_not_found_names_what_there_is(cast):
    for name in ("quote", "purchase"):
        put(cast.admin, name)

    assert [cast.agent.get(path).body["detail"] for path in ("/types/order%00", "/types/quote?version=2")] == [
        "This project has no record type order\\u0000. It has purchase, quote.",
        "quote has no version 2. Its latest is 1.",
    ]


def test_a_refusal_lists_every_fault_and_saves_nothing(cast):
    flawed = {"ask_schema": {"type": 1}, "result_schema": {"$ref": "a.json"}, "gates": [{"field": "[", "op": "<"}]}
    misshapen = {"ask_schema": [], "gates": [{"field": "a", "op": "!=", "value": "x" * 2000, "why": 1}]}

    assert put(cast.admin, "a%20b", flawed).invalid == [
        "name",
        "ask_schema.type",
        "result_schema.$ref",
        "gates.0.field",
        "gates.0.value",
    ]
    assert put(cast.admin, "t", misshapen).invalid == ["ask_schema", "gates.0.op", "gates.0.value", "gates.0.why"]
    assert put(cast.admin, "t", {"gates": PURCHASE["gates"] * 17}).invalid == ["gates"]
    assert not RecordType.objects.exists()


def test_any_text_in_a_type_comes_back_as_it_was_sent(cast):
    odd = "\x00\u202eé"
    body = {"ask_schema": {"properties": {odd: {"const": odd}}}, "gates": [{"field": "a", "op": "=", "value": odd}]}
    put(cast.admin, "t", body)

    assert {name: cast.agent.get("/types/t")[name] for name in body} == body


def test_a_change_to_an_older_version_is_refused_on_request(cast):
    put(cast.admin, "t")

    stale = put(cast.admin, "t", PURCHASE | {"base_version": 0})

    assert (stale.refusal, stale.body["version"]) == ((409, "stale_version"), 1)
    assert put(cast.admin, "t", PURCHASE | {"base_version": 1})["version"] == 2


def test_the_number_of_types_is_limited_but_not_their_versions(cast, monkeypatch):
    monkeypatch.setattr(record_types, "MOST_TYPES", 1)
    put(cast.admin, "t")

    assert (put(cast.admin, "u").refusal, put(cast.admin, "t", PURCHASE).status) == ((413, "too_large"), 201)


@pytest.mark.django_db(transaction=True)
def test_simultaneous_changes_each_get_a_version_of_one_type(cast):
    calls = [partial(put, cast.admin, "tT"[n % 2], {"ask_schema": {"title": str(n)}}) for n in range(6)]

    answers = together(*calls)

    assert sorted(answer["version"] for answer in answers) == [1, 2, 3, 4, 5, 6]
    assert len({answer["name"] for answer in answers}) == 1
