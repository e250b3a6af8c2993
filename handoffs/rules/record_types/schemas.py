"""Whether a JSON Schema can be a type's: well formed, whole in itself, and sure to end."""

from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from typing import Any

from jsonschema import Draft7Validator
from referencing import Registry

from handoffs.rules.record_types import patterns
from handoffs.rules.record_types.definition import Schema, stored_size
from handoffs.rules.record_types.faults import Fault, Place, spelled
from handoffs.rules.record_types.references import IN_PLACE, Parts, children
from handoffs.rules.record_types.validation import DIALECTS, dialect_of
from handoffs.rules.record_types.wording import explain

MOST_BYTES = 50_000
MOST_LEVELS = 40
MOST_PATTERNS = 100
_ONLY_LOCAL = "Nothing is ever fetched: put the schema under $defs, and refer to it as #/$defs/NAME."


def flaws(schema: Schema) -> Iterator[Fault]:
    """Each stage relies on the ones before it."""
    for stage in (_too_large, _malformed, _foreign, _unusable, _endless):
        if faults := list(stage(schema)):
            yield from faults
            return


def _too_large(schema: Schema) -> Iterator[Fault]:
    level: list[Any] = [schema]
    for _ in range(MOST_LEVELS):
        inside = (node.values() if isinstance(node, dict) else node for node in level if isinstance(node, dict | list))
        level = [child for values in inside for child in values]
    if level:
        yield (), f"A schema is limited to {MOST_LEVELS} levels."
        return
    try:
        size = stored_size(schema)
    except ValueError as problem:
        yield (), str(problem)
        return
    if size > MOST_BYTES:
        yield (), f"This schema has {size:,} bytes without its spacing. The limit is {MOST_BYTES:,}."


def _malformed(schema: Schema) -> Iterator[Fault]:
    if (dialect := dialect_of(schema)) is None:
        known = ", ".join(f"https://{name}" for name in DIALECTS)
        yield ("$schema",), f"This dialect is not known, and nothing is ever fetched. Leave it out, or use {known}."
        return
    meta = dialect(dialect.META_SCHEMA, registry=Registry())
    # Draft 7 knows no $defs, and would not look inside them.
    unread = [(place, part) for place, part in Parts(schema).at.items() if place[-2:-1] == ("$defs",)]
    for start, part in [((), schema), *(unread if dialect is Draft7Validator else ())]:
        yield from (((*start, *place), told) for error in meta.iter_errors(part) for place, told in explain(error))


def _foreign(schema: Schema) -> Iterator[Fault]:
    """A keyword of another dialect would be passed over in silence."""
    own = dialect_of(schema)
    foreign = {keyword for dialect in DIALECTS.values() for keyword in dialect.VALIDATORS} - own.VALIDATORS.keys()
    foreign |= {"minContains", "maxContains"} if own is Draft7Validator else set()
    for place, part in Parts(schema).objects():
        for keyword in sorted(part.keys() & foreign - {"$dynamicRef", "$recursiveRef"}):
            yield (*place, keyword), f"This dialect has no {keyword}. Name one that does in $schema, or leave it out."


def _unusable(schema: Schema) -> Iterator[Fault]:
    parts = Parts(schema)
    expressions: list[tuple[Place, str]] = []
    for place, part in parts.objects():
        for keyword in ("$id", "$schema") if place else ():
            if keyword in part:
                yield (*place, keyword), f"{keyword} can stand only at the top of a schema."
        for keyword in ("$dynamicRef", "$recursiveRef"):
            if keyword in part:
                yield (*place, keyword), f"{keyword} is not supported. {_ONLY_LOCAL}"
        if "$ref" in part and (flaw := _ref_flaw(part["$ref"], parts)):
            yield (*place, "$ref"), flaw
        expressions += [((*place, "pattern"), part["pattern"])] if "pattern" in part else []
        expressions += [((*place, "patternProperties", name), name) for name in part.get("patternProperties", ())]
    if len({pattern for _, pattern in expressions}) > MOST_PATTERNS:
        yield (), f"A schema is limited to {MOST_PATTERNS} different patterns."
        return
    yield from ((place, flaw) for place, pattern in expressions if (flaw := patterns.flaw(pattern)))


def _ref_flaw(ref: str, parts: Parts) -> str | None:
    if not ref.startswith("#"):
        return f"{spelled(ref)} is outside this schema. {_ONLY_LOCAL}"
    return f"{spelled(ref)} names no schema in this one." if parts.place_of(ref) is None else None


def _endless(schema: Schema) -> Iterator[Fault]:
    """A schema may refer to itself for a part of the value, as a tree does, but not for the same value again."""
    parts = Parts(schema)
    graph: TopologicalSorter[Place | None] = TopologicalSorter()
    for place, part in parts.objects():
        graph.add(place, *((*place, *step) for step, _ in children(part) if step[0] in IN_PLACE))
        if "$ref" in part:
            graph.add(place, parts.place_of(part["$ref"]))
    try:
        graph.prepare()
    except CycleError as cycle:
        place = next(place for place, part in parts.objects() if place in cycle.args[1] and "$ref" in part)
        yield (*place, "$ref"), "This reference leads back to itself, so a check would never end."
