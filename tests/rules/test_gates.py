"""Gates: what a result must say, beyond its shape."""

import subprocess
import sys

import pytest

from handoffs.rules.record_types import (
    Definition,
    Faults,
    Gate,
    ask_faults,
    definition_faults,
    faults,
    gate_sentences,
    result_faults,
)
from tests.support.record_types import ASK, PURCHASE, RESULT, SENTENCES

TYPE = Definition.from_json(PURCHASE)


def failures(field, op, value, result):
    definition = Definition(gates=(Gate(field, op, value),))
    assert definition_faults(definition) == {}
    return result_faults(definition, {}, result).gates


def test_a_purchase_on_each_limit_passes():
    assert (definition_faults(TYPE), ask_faults(TYPE, ASK)) == ({}, {})
    assert result_faults(TYPE, ASK, RESULT) == Faults({}, {})
    assert gate_sentences(TYPE) == SENTENCES


def test_one_refusal_tells_every_fault_of_the_schema_and_the_gates():
    suppliers = [{"share": 1.5, "total": 5}, {"name": "Farm", "total": 5}, {"name": "Co", "share": 0.7, "total": 5}]

    found = result_faults(TYPE, ASK, {"suppliers": suppliers, "terms_days": 14})

    share = "It must be at most 0.6 (No supplier above 60%)."
    assert found == Faults(
        {
            "result.suppliers.0.name": "This is required.",
            "result.suppliers.0.share": "Found 1.5. It must be at most 1.",
        },
        {
            "result.suppliers.0.share": f"Found 1.5. {share}",
            "result.suppliers.1.share": f"Found no value. {share}",
            "result.suppliers.2.share": f"Found 0.7. {share}",
            "result.terms_days": "Found 14. It must be at least 30.",
            "result.sum(suppliers[*].total)": "Found 15. It must be at most 0.3, the ask's budget.",
        },
    )
    assert found.together()["result.suppliers.0.share"] == f"Found 1.5. It must be at most 1. Found 1.5. {share}"


@pytest.mark.parametrize(
    ("field", "op", "value", "result"),
    [
        ("a", "<", "2027-10-01", {"a": "30 Sep 2027"}),
        ("sum(a)", "=", "0.3 EUR", {"a": ["0.1 EUR", "€0.20"]}),
        ("avg(a)", "=", 0.15, {"a": [0.1, 0.2]}),
        ("min(a)", "=", "900 EUR", {"a": ["1000 EUR", "900 EUR"]}),
        ("a[].b[].c", "in", ["DE", 1], {"a": [{"b": [{"c": "de"}]}, {"b": [{"c": 1.0}]}]}),
        ("length(a[?b > `1`])", "=", 0, {"a": [{"b": 1}]}),
        ("length(a[?b && b > `1`])", "=", 0, {"a": [{}]}),
        ("sum(a || [`0`])", "<=", 1, {"a": []}),
        ("a[?kind == 'fee'].b | [-1]", "=", 2, {"a": [{"kind": "fee", "b": 2}, {}]}),
        ("not_null(a, b)", "=", False, {"b": False}),
    ],
)
def test_what_passes(field, op, value, result):
    assert failures(field, op, value, result) == {}


@pytest.mark.parametrize(
    ("field", "result", "places"),
    [
        ("a", {}, ["a"]),
        ("a.b", {"a": None}, ["a.b"]),
        ("a", {"a": True}, ["a"]),
        ("a", {"a": "soon"}, ["a"]),
        ("a", {"a": {"b": 1}}, ["a"]),
        ("a", {"a": float("-inf")}, ["a"]),
        ("a", {"a": [1, None, [9], []]}, ["a.1", "a.2.0", "a.3"]),
        ("a[*].b", {"a": []}, ["a"]),
        ("a[*].b", {"a": "x"}, ["a"]),
        ("a[1:].b", {"a": [{"b": 9}, {"b": 9}]}, ["a.1.b"]),
        ("a[].b[].c", {"a": [{"b": [{"c": 1}, {"c": 9}]}, {}]}, ["a.0.b.1.c", "a.1.b.c"]),
        ("a.*.b", {"a": {"x": {"b": 9}, "y": {}}}, ["a.x.b", "a.y.b"]),
        ("a[?c == 'x'].b", {"a": [{"b": 9}, {"b": 9, "c": "x"}]}, ["a.1.b"]),
        ("[a, b]", {"a": 1}, ["b"]),
        ("sum(a[*].b)", {"a": [{"b": 1}, {}, {"b": None}]}, ["a.1.b", "a.2.b"]),
        ("sum(a[*].b)", {"a": []}, ["a"]),
        ("sum(a)", {"a": [True]}, ["sum(a)"]),
        ("sum(a)", {"a": 1}, ["sum(a)"]),
        ("sum(a)", {"a": ["1 EUR", "1 USD"]}, ["sum(a)"]),
        ("sum(a)", {"a": [10**4299] * 20}, ["sum(a)"]),
        ("max(a)", {"a": ["2", "10"]}, ["max(a)"]),
        ("length(a[?b > `1`])", {"a": [{"b": 1}, {}]}, ["a.1.b"]),
        ("length(a)", {"a": 3}, ["length(a)"]),
        ("ceil(a)", {"a": float("inf")}, ["ceil(a)"]),
        ("map(&b, a)", {"a": [{"b": 1}, {}]}, ["map(&b, a).1"]),
        ("a[::0]", {"a": [1]}, ["a[::0]"]),
    ],
)
def test_what_is_missing_or_cannot_be_compared_fails_under_its_own_name(field, result, places):
    assert list(failures(field, "<=", 5, result)) == [f"result.{place}" for place in places]


def test_true_is_not_one():
    assert failures("a", "in", [True], {"a": 1}) == {"result.a": "Found 1. It must be one of true."}


@pytest.mark.parametrize(
    ("op", "ask", "told"),
    [
        ("<=", {}, "Found no value. Give one number, amount or date"),
        ("<=", {"cap": "plenty"}, 'Found "plenty". Give one number, amount or date'),
        ("=", {"cap": [1]}, "Found a list of 1. Give one number, date, text or boolean"),
        ("in", {"cap": []}, "Found an empty list. Give a list of numbers, dates, texts or booleans"),
    ],
)
def test_an_ask_that_no_result_could_answer_is_at_fault(op, ask, told):
    definition = Definition(gates=(Gate("total", op, value_from="cap"),))

    assert ask_faults(definition, ask) == {"ask.cap": f"{told} for this gate: {gate_sentences(definition)[0]}"}
    assert result_faults(definition, ask, {"total": 1}).gates == {
        "result.total": "This gate cannot pass, since the ask has no usable cap."
    }


def test_a_gate_that_could_never_work_is_refused():
    gates = (
        Gate("a[", "=", 1),
        Gate("total(a)", "=", 1),
        Gate("a", "=", value_from="sum(a, b)"),
        Gate("a", "="),
        Gate("a", "=", 1, "b"),
        Gate("a", "<", "cheap"),
        Gate("a", "in", 1),
        Gate("not_null(&a)", "=", 1),
    )

    assert definition_faults(Definition(gates=gates)) == {
        "gates.0.field": "This is not a JMESPath such as suppliers[*].share or sum(lines[*].total): "
        "it goes wrong at character 3.",
        "gates.1.field": "JMESPath has no function total(). It has sum, max, min, avg and length, among others.",
        "gates.2.value_from": "sum() takes 1 argument, and was given 2.",
        "gates.3.value": "Give either value, or value_from: a JMESPath into the ask.",
        "gates.4.value": "Give either value, or value_from: a JMESPath into the ask.",
        "gates.5.value": 'Found "cheap", and `<` needs one number, amount or date.',
        "gates.6.value": "Found 1, and `in` needs a list of numbers, dates, texts or booleans.",
        "gates.7.field": "& can stand only in an argument of map(), sort_by(), max_by() or min_by().",
    }


def test_a_check_that_runs_out_of_time_refuses(monkeypatch):
    monkeypatch.setattr(faults, "MOST_SECONDS", 0.02)
    definition = Definition(gates=(Gate("a", "in", value_from="b"),))

    found = result_faults(definition, {"b": list(range(5000))}, {"a": [4999] * 5000})

    assert found.gates == {"result": "Checking this took more than the limit of 0.02 seconds. Send less."}


def test_the_command_line_would_load_none_of_the_libraries():
    code = (
        "import sys, handoffs.rules.record_types; print({'jsonschema', 'jmespath', 'pydantic_core'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
