"""Whether a result meets a gate. What cannot be found or compared never passes."""

from collections.abc import Iterator
from typing import Any

from handoffs.rules.record_types import paths
from handoffs.rules.record_types.definition import Gate
from handoffs.rules.record_types.faults import Fault, Place, Stopwatch, found, listed, spelled
from handoffs.rules.record_types.paths import Found, Unreadable
from handoffs.rules.record_types.sentences import gate_sentence
from handoffs.rules.values import Incomparable, comparison_words, holds, sort_of


def flaws(gate: Gate) -> Iterator[tuple[str, str]]:
    """What is wrong with the gate itself, by the name of its part."""
    for name, expression in (("field", gate.field), ("value_from", gate.value_from)):
        if expression is not None and (flaw := paths.flaw(expression)):
            yield name, flaw
    if (gate.value is None) == (gate.value_from is None):
        yield "value", "Give either value, or value_from: a JMESPath into the ask."
    elif gate.value is not None and (needed := _needed(gate.op, gate.value)):
        yield "value", f"Found {found(gate.value)}, and `{gate.op}` needs {needed}."


def lacks(gate: Gate, ask: dict[str, Any], watch: Stopwatch) -> Iterator[Fault]:
    """Where the ask does not give the gate something to compare with."""
    if gate.value_from is None:
        return
    why = f"for this gate: {gate_sentence(gate)}"
    try:
        wanted = paths.search(gate.value_from, ask, watch)
    except Unreadable as trouble:
        yield from ((place or (gate.value_from,), f"{told} It is needed {why}") for place, told in trouble.faults)
        return
    if needed := _needed(gate.op, wanted.value):
        yield wanted.place or (gate.value_from,), f"{wanted.told} Give {needed} {why}"


def failures(gate: Gate, ask: dict[str, Any], result: dict[str, Any], watch: Stopwatch) -> Iterator[Fault]:
    whole = (gate.field,)
    if next(lacks(gate, ask, watch), None):
        yield whole, f"This gate cannot pass, since the ask has no usable {gate.value_from}."
        return
    wanted = paths.search(gate.value_from, ask, watch).value if gate.value_from else gate.value
    need = _need(gate, wanted)
    try:
        held = paths.search(gate.field, result, watch)
    except Unreadable as trouble:
        told = f"It is needed for this gate: {gate_sentence(gate)}"
        yield from ((place or whole, f"{cause} {told}") for place, cause in trouble.faults)
        return
    for each in _leaves(held, whole, watch):
        try:
            if not _is_single(each.value) or not _meets(each.value, gate.op, wanted, watch):
                yield each.place, f"{each.told} {need}"
        except Incomparable as doubt:
            yield each.place, f"{each.told} {doubt} {need}"


def _leaves(held: Found, fallback: Place, watch: Stopwatch) -> Iterator[Found]:
    """A list is held element by element. An empty one is a leaf, and so it fails."""
    watch.check()
    if not isinstance(held.value, list) or not held.value:
        yield held if held.place else held._replace(place=fallback)
        return
    for at, member in enumerate(held.members()):
        yield from _leaves(member, (*fallback, at), watch)


def _meets(value: Any, op: str, wanted: Any, watch: Stopwatch) -> bool:
    if op != "in":
        return holds(value, op, wanted)
    # One at a time: the ask may list thousands.
    for option in wanted:
        watch.check()
        try:
            if holds(value, "=", option):
                return True
        except Incomparable:
            continue
    return False


def _is_single(value: object) -> bool:
    return isinstance(value, bool | int | float | str)


def _needed(op: str, wanted: Any) -> str | None:
    """What `op` compares with, if that is not what it was given."""
    if op == "in":
        usable = isinstance(wanted, list) and wanted and all(map(_is_single, wanted))
        return None if usable else "a list of numbers, dates, texts or booleans"
    if op == "=":
        return None if _is_single(wanted) else "one number, date, text or boolean"
    usable = _is_single(wanted) and sort_of(wanted) in ("number", "amount", "date")
    return None if usable else "one number, amount or date"


def _need(gate: Gate, wanted: Any) -> str:
    words = comparison_words(gate.op, None if gate.op == "in" else sort_of(wanted)).replace("is", "must be", 1)
    shown = listed(wanted) if gate.op == "in" else spelled(wanted)
    origin = f", the ask's {gate.value_from}" if gate.value_from else ""
    return f"It {words} {shown}{origin}" + (f" ({gate.text.rstrip('. ')})." if gate.text else ".")
