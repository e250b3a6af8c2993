"""The schemas of a record type: which are taken, and what they say of a value."""

import socket

import pytest

from handoffs.rules.record_types import Definition, ask_faults, definition_faults, faults
from handoffs.rules.record_types.formats import EXAMPLES

DRAFT_7 = "http://json-schema.org/draft-07/schema#"
REMOTE = "http://127.0.0.1:9/schema.json"


@pytest.fixture(autouse=True)
def nothing_is_fetched(monkeypatch):
    monkeypatch.setattr(socket, "socket", lambda *_, **__: pytest.fail("A connection was opened."))


def misfits(schema, ask):
    assert definition_faults(Definition(schema)) == {}
    return ask_faults(Definition(schema), ask)


def nested(levels):
    return {"not": nested(levels - 1)} if levels else {}


@pytest.mark.parametrize(
    ("schema", "field", "cause"),
    [
        ({"type": "text"}, ".type", 'Found "text". It must be one of "array"'),
        ({"properties": {"a": {"required": True}}}, ".properties.a.required", "It must be a list"),
        ({"$schema": REMOTE}, ".$schema", "not known"),
        ({"$schema": DRAFT_7, "$defs": {"a": {"pattern": 1}}}, ".$defs.a.pattern", "It must be text"),
        ({"additionalItems": {"$ref": 1}}, ".additionalItems", "This dialect has no additionalItems"),
        ({"$ref": REMOTE}, ".$ref", "outside this schema"),
        ({"$ref": "https://json-schema.org/draft/2020-12/schema"}, ".$ref", "outside this schema"),
        ({"$id": REMOTE, "items": {"$ref": "other.json"}}, ".items.$ref", "outside this schema"),
        ({"$defs": {"unused": {"$ref": REMOTE}}}, ".$defs.unused.$ref", "outside this schema"),
        ({"$dynamicRef": f"{REMOTE}#a"}, ".$dynamicRef", "not supported"),
        ({"items": {"$id": REMOTE, "$ref": "#"}}, ".items.$id", "only at the top"),
        ({"items": {"$schema": DRAFT_7}}, ".items.$schema", "only at the top"),
        ({"$ref": "#/default", "default": {"$ref": REMOTE}}, ".$ref", "names no schema"),
        ({"$ref": "#/$defs/gone"}, ".$ref", "names no schema"),
        ({"$ref": "#"}, ".$ref", "never end"),
        ({"$defs": {"a": {"anyOf": [{"$ref": "#/$defs/a"}]}}}, ".$defs.a.anyOf.0.$ref", "never end"),
        ({"pattern": "("}, ".pattern", "unclosed group"),
        ({"patternProperties": {"(?=a)": {}}}, ".patternProperties.(?=a)", "look-around"),
        ({"pattern": "\ud800"}, "", "half a surrogate pair"),
        ({"allOf": [{"pattern": f"a{n}"} for n in range(101)]}, "", "100 different patterns"),
        ({"title": "x" * 50_000}, "", "The limit is 50,000"),
        (nested(41), "", "40 levels"),
        ({"maximum": float("inf")}, "", "too large"),
    ],
)
def test_a_schema_is_refused_with_its_cause(schema, field, cause):
    ((named, message),) = definition_faults(Definition(schema)).items()
    assert (named, cause in message) == (f"ask_schema{field}", True), message


@pytest.mark.parametrize(
    ("schema", "value", "told"),
    [
        ({"type": "integer"}, "30", {"": 'Found "30". It must be a whole number.'}),
        ({"enum": [1, "a"]}, True, {"": 'Found true. It must be one of 1, "a".'}),
        ({"multipleOf": 0.01}, 19.99, {}),
        (
            {"minLength": 3, "pattern": "^a$"},
            "a\n",
            {"": 'Found 2 characters. It must have at least 3. Found "a\\n". It must match the pattern ^a$.'},
        ),
        (
            {"pattern": r"^(\w+ ?)+$"},
            "a" * 70 + "!",
            {"": f'Found "{"a" * 70}!". It must match the pattern ^(\\w+ ?)+$.'},
        ),
        ({"required": ["b", "c"]}, {}, {".b": "This is required.", ".c": "This is required."}),
        ({"dependentRequired": {"b": ["c"]}}, {"b": 1}, {".c": 'This is required when "b" is given.'}),
        (
            {"patternProperties": {"^x": {"type": "null"}}, "additionalProperties": False},
            {"x1": 1, "\n": 1},
            {".x1": "Found 1. It must be null.", ".\\n": "This is not allowed here. Leave it out."},
        ),
        (
            {"allOf": [{"properties": {"b": {}}}], "unevaluatedProperties": False},
            {"b": 1, "c": 1},
            {".c": "This is not allowed here. Leave it out."},
        ),
        (
            {"prefixItems": [{}], "contains": {"const": 2}, "unevaluatedItems": False},
            [1, 2, 3],
            {".2": "This is not allowed here. Leave it out."},
        ),
        (
            {"propertyNames": {"maxLength": 1}},
            {"bb": 1},
            {".bb": "This name is not allowed. Found 2 characters. It must have at most 1."},
        ),
        (
            {"uniqueItems": True},
            [{"b": 1}, {"b": True}, {"b": 1.0}],
            {".2": "This repeats item 0. The items must all differ."},
        ),
        (
            {"contains": {"const": 1}, "maxContains": 1},
            [1, 1],
            {"": 'Found a list of 2. It must have at most 1 item fitting {"const": 1}.'},
        ),
        ({"anyOf": [{"type": "null"}, {"required": ["b"]}]}, {}, {".b": "This is required."}),
        (
            {"oneOf": [{"required": ["b"]}, {"required": ["c"]}]},
            {},
            {"": "This fits none of its alternatives. b: This is required. Or: c: This is required."},
        ),
    ],
)
def test_each_misfit_is_named_and_explained(schema, value, told):
    assert misfits({"properties": {"a": schema}}, {"a": value}) == {f"ask.a{at}": why for at, why in told.items()}


@pytest.mark.parametrize("top", [{}, {"$schema": DRAFT_7, "$id": REMOTE}])
def test_a_tree_may_refer_to_itself(top):
    schema = top | {"required": ["name"], "properties": {"parts": {"items": {"$ref": "#"}}}}
    ask = {"name": 1, "parts": [{"name": 1, "parts": [{}]}]}

    assert misfits(schema, ask) == {"ask.parts.0.parts.0.name": "This is required."}


def test_formats_are_checked():
    schema = {"properties": {name: {"format": name} for name in (*EXAMPLES, "postcode")}}

    assert misfits(schema, EXAMPLES) == misfits(schema, dict.fromkeys(EXAMPLES, 1)) == {}
    assert list(misfits(schema, dict.fromkeys(schema["properties"], "no no"))) == [f"ask.{name}" for name in EXAMPLES]
    assert list(misfits(schema, {"date": "2027-02-30", "time": "25:00:00Z"})) == ["ask.date", "ask.time"]


def test_a_flood_of_faults_is_cut_short_and_says_so():
    found = misfits({"properties": {"a": {"items": {"type": "null"}}}}, {"a": [1] * 100_000})

    assert list(found) == [*(f"ask.a.{at}" for at in range(1000)), "ask"]
    assert found["ask"] == "Only the first 1,000 faults are listed. Mend them, and the rest will be."


def test_a_schema_whose_work_doubles_at_each_step_is_stopped(monkeypatch):
    monkeypatch.setattr(faults, "MOST_SECONDS", 0.02)
    steps = {f"s{n}": {"allOf": [{"$ref": f"#/$defs/s{n + 1}"}] * 2} for n in range(40)} | {"s40": {}}

    assert misfits({"$ref": "#/$defs/s0", "$defs": steps}, {}) == {
        "ask": "Checking this took more than the limit of 0.02 seconds. Send less."
    }
