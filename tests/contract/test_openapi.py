"""The API is what docs/openapi.json says, and breaks no client of any release."""

import json
from collections import defaultdict

import pytest
from ninja.openapi.schema import OpenAPISchema

from tests.contract import files
from tests.contract.breaks import breaks


def test_the_checked_in_file_is_what_the_server_gives(client):
    is_current = json.loads(files.CURRENT.read_text()) == client.get("/api/v1/openapi.json").json()

    assert is_current, "Run `make openapi`."


def test_the_server_builds_it_once(client, monkeypatch):
    first = client.get("/api/v1/openapi.json").content
    monkeypatch.setattr(OpenAPISchema, "get_paths", lambda self: {})

    assert client.get("/api/v1/openapi.json").content == first


def test_nothing_that_was_released_is_broken():
    now = json.loads(files.description())

    found = {path.stem: breaks(json.loads(path.read_text()), now) for path in files.RELEASED.glob("*.json")}

    assert found
    assert [f"since {version}, {problem}" for version, problems in found.items() for problem in problems] == []


def test_a_break_in_the_real_description_is_found():
    was, now = json.loads(files.description()), json.loads(files.description())
    now["components"]["schemas"]["Purge"]["properties"]["text"]["maxLength"] -= 1
    del now["components"]["schemas"]["Uploaded"]["properties"]["version"]
    now["paths"]["/api/v1/me"]["get"]["operationId"] = "get_me"

    assert breaks(was, now) == [
        "GET /api/v1/me: its operationId has changed",
        "POST /api/v1/tasks/{task}/purge: body.text has a tighter maxLength",
        "PUT /api/v1/tasks/{task}/sources/{source}: reply 200.version is gone",
        "PUT /api/v1/tasks/{task}/sources/{source}: reply 201.version is gone",
    ]


def test_a_release_is_frozen_once(tmp_path):
    files.freeze("first", tmp_path)

    with pytest.raises(SystemExit, match="frozen already"):
        files.freeze("second", tmp_path)

    assert [path.read_text() for path in tmp_path.iterdir()] == ["first"]


def test_no_two_schemas_share_a_name(monkeypatch):
    """ninja would let the later one stand for both."""
    add, shapes = OpenAPISchema.add_schema_definitions, defaultdict(set)

    def noting(self, definitions):
        for name, schema in definitions.items():
            shapes[name].add(json.dumps(schema, sort_keys=True))
        add(self, definitions)

    monkeypatch.setattr(OpenAPISchema, "add_schema_definitions", noting)
    named = json.loads(files.description())["components"]["schemas"]

    assert {name for name in named if len(shapes[name]) != 1} == set()


def test_each_operation_has_an_id_of_its_own():
    paths = json.loads(files.description())["paths"]
    ids = [operation["operationId"] for methods in paths.values() for operation in methods.values()]

    assert len(set(ids)) == len(ids)
