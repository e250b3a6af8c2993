"""The parts of a schema, and what each `$ref` names. Only these parts can be named, so nothing is ever fetched."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from handoffs.rules.record_types.definition import Schema
from handoffs.rules.record_types.faults import Place

# Keywords whose schemas are applied to the value itself, and not to a part of it.
IN_PLACE = ("allOf", "anyOf", "oneOf", "not", "if", "then", "else", "dependentSchemas", "dependencies")
_BY_NAME = ("properties", "patternProperties", "dependentSchemas", "dependencies", "$defs", "definitions")
_OF_ITEMS = ("items", "prefixItems", "additionalItems", "unevaluatedItems", "contains")
_OF_PROPERTIES = ("additionalProperties", "unevaluatedProperties", "propertyNames")


def children(schema: Schema) -> Iterator[tuple[Place, Schema]]:
    for keyword, held in schema.items() if isinstance(schema, dict) else ():
        inside: list[tuple[Place, Any]] = []
        if keyword in _BY_NAME:
            inside = [((name,), child) for name, child in held.items()] if isinstance(held, dict) else []
        elif keyword in (*IN_PLACE, *_OF_ITEMS, *_OF_PROPERTIES):
            inside = [((at,), child) for at, child in enumerate(held)] if isinstance(held, list) else [((), held)]
        yield from (((keyword, *step), child) for step, child in inside if isinstance(child, dict | bool))


class Parts:
    def __init__(self, schema: Schema) -> None:
        found: list[tuple[Place, Schema]] = [((), schema)]
        for place, part in found:
            found += [((*place, *step), child) for step, child in children(part)]
        self.at = dict(found)
        self._named = {_pointer(place): place for place in self.at}
        self._named |= {f"#{part['$anchor']}": place for place, part in self.objects() if "$anchor" in part}

    def objects(self) -> Iterator[tuple[Place, dict[str, Any]]]:
        return ((place, part) for place, part in self.at.items() if isinstance(part, dict))

    def place_of(self, ref: str) -> Place | None:
        return self._named.get(unquote(ref)) if ref.startswith("#") else None

    def target(self, ref: str) -> Schema:
        return self.at[self._named[unquote(ref)]]


def _pointer(place: Place) -> str:
    return "#" + "".join(f"/{str(step).replace('~', '~0').replace('/', '~1')}" for step in place)
