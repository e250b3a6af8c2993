"""The keywords that jsonschema would check too slowly, too inexactly, or without naming the field at fault."""

import math
from collections.abc import Hashable, Iterator
from fractions import Fraction
from typing import Any

from jsonschema import ValidationError

from handoffs.rules.record_types.faults import Stopwatch
from handoffs.rules.record_types.patterns import matches
from handoffs.rules.record_types.references import Parts

Errors = Iterator[ValidationError]


class Keywords:
    """Each takes jsonschema's four arguments: the validator, the keyword's value, the instance and its schema."""

    def __init__(self, parts: Parts, watch: Stopwatch) -> None:
        self.parts = parts
        self.watch = watch

    def by_name(self) -> dict[str, Any]:
        return {
            "$ref": self.ref,
            "required": self.required,
            "dependentRequired": self.dependent_required,
            "properties": self.properties,
            "patternProperties": self.pattern_properties,
            "additionalProperties": self.additional_properties,
            "propertyNames": self.property_names,
            "unevaluatedProperties": self.unevaluated_properties,
            "additionalItems": self.additional_items,
            "contains": self.contains,
            "unevaluatedItems": self.unevaluated_items,
            "pattern": self.pattern,
            "multipleOf": self.multiple_of,
            "uniqueItems": self.unique_items,
        }

    def ref(self, validator: Any, ref: str, value: Any, _: Any) -> Errors:
        yield from validator.descend(value, self.parts.target(ref))

    def required(self, validator: Any, names: list[str], value: Any, _: Any) -> Errors:
        if isinstance(value, dict):
            yield from (ValidationError("", path=[name]) for name in names if name not in value)

    def dependent_required(self, validator: Any, needs: dict[str, list[str]], value: Any, _: Any) -> Errors:
        for given in _names(value):
            lacking = [name for name in needs.get(given, ()) if name not in value]
            yield from (ValidationError(given, path=[name]) for name in lacking)

    def properties(self, validator: Any, parts: dict[str, Any], value: Any, _: Any) -> Errors:
        for name, part in parts.items() if isinstance(value, dict) else ():
            if name in value:
                yield from _into(validator, value, name, part)

    def pattern_properties(self, validator: Any, parts: dict[str, Any], value: Any, _: Any) -> Errors:
        for name in _names(value):
            for pattern in self._matching(parts, name):
                yield from _into(validator, value, name, parts[pattern])

    def additional_properties(self, validator: Any, part: Any, value: Any, schema: Any) -> Errors:
        for name in _names(value):
            if not self._is_named(schema, name):
                yield from _into(validator, value, name, part)

    def property_names(self, validator: Any, part: Any, value: Any, _: Any) -> Errors:
        for name in _names(value):
            if errors := list(validator.descend(name, part)):
                yield ValidationError("", path=[name], context=errors)

    def unevaluated_properties(self, validator: Any, part: Any, value: Any, schema: Any) -> Errors:
        applied = list(self._applied(validator, schema, value)) if isinstance(value, dict) else []
        if not _any_has(applied, "additionalProperties") and not _any_has(applied[1:], "unevaluatedProperties"):
            for name in _names(value):
                if not any(self._is_named(each, name) for each in applied):
                    yield from _into(validator, value, name, part)

    def additional_items(self, validator: Any, part: Any, value: Any, schema: Any) -> Errors:
        if isinstance(value, list) and isinstance(schema.get("items"), list):
            for at in range(len(schema["items"]), len(value)):
                yield from _into(validator, value, at, part)

    def contains(self, validator: Any, part: Any, value: Any, schema: Any) -> Errors:
        if isinstance(value, list):
            count = sum(self._fits(validator, item, part) for item in value)
            if count < schema.get("minContains", 1):
                yield ValidationError("")
            if count > schema.get("maxContains", count):
                yield ValidationError("", validator="maxContains", validator_value=schema["maxContains"])

    def unevaluated_items(self, validator: Any, part: Any, value: Any, schema: Any) -> Errors:
        if not isinstance(value, list):
            return
        applied = list(self._applied(validator, schema, value))
        leading = [each.get(keyword, []) for each in applied for keyword in ("prefixItems", "items")]
        covered = max(len(each) if isinstance(each, list) else len(value) for each in leading)
        rest_is_covered = any(isinstance(each.get("items"), list) and "additionalItems" in each for each in applied)
        if not rest_is_covered and not _any_has(applied[1:], "unevaluatedItems"):
            sought = [each["contains"] for each in applied if "contains" in each]
            for at in range(covered, len(value)):
                if not any(self._fits(validator, value[at], each) for each in sought):
                    yield from _into(validator, value, at, part)

    def pattern(self, validator: Any, pattern: str, value: Any, _: Any) -> Errors:
        if isinstance(value, str) and not matches(pattern, value):
            yield ValidationError("")

    def multiple_of(self, validator: Any, step: float, value: Any, _: Any) -> Errors:
        """In decimals: as floats, 19.99 is no multiple of 0.01."""
        if validator.is_type(value, "number") and (abs(value) == math.inf or _exact(value) % _exact(step)):
            yield ValidationError("")

    def unique_items(self, validator: Any, unique: bool, value: Any, _: Any) -> Errors:
        first: dict[Hashable, int] = {}
        for at, item in enumerate(value) if unique and isinstance(value, list) else ():
            self.watch.check()
            if (earlier := first.setdefault(_frozen(item), at)) != at:
                yield ValidationError(str(earlier), path=[at])

    def _fits(self, validator: Any, value: Any, schema: Any) -> bool:
        self.watch.check()
        return next(validator.descend(value, schema), None) is None

    def _matching(self, patterns: dict[str, Any], name: str) -> list[str]:
        self.watch.check()
        return [pattern for pattern in patterns if matches(pattern, name)]

    def _is_named(self, schema: dict[str, Any], name: str) -> bool:
        return name in schema.get("properties", ()) or bool(self._matching(schema.get("patternProperties", {}), name))

    def _applied(self, validator: Any, schema: Any, value: Any) -> Iterator[dict[str, Any]]:
        """The schema itself, then each that it applies to this very value."""
        if not isinstance(schema, dict):
            return
        self.watch.check()
        yield schema
        inner = [*schema.get("allOf", ()), self.parts.target(schema["$ref"]) if "$ref" in schema else True]
        alternatives = [*schema.get("anyOf", ()), *schema.get("oneOf", ())]
        inner += [each for each in alternatives if self._fits(validator, value, each)]
        inner += [each for name, each in schema.get("dependentSchemas", {}).items() if name in _names(value)]
        if "if" in schema:
            met = self._fits(validator, value, schema["if"])
            inner += [schema["if"], schema.get("then")] if met else [schema.get("else")]
        for each in inner:
            yield from self._applied(validator, each, value)


def _names(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _any_has(schemas: list[dict[str, Any]], keyword: str) -> bool:
    return any(keyword in schema for schema in schemas)


def _into(validator: Any, value: Any, step: str | int, schema: Any) -> Errors:
    # jsonschema forgets the path of an error under the schema `false`.
    yield from validator.descend(value[step], {"not": {}} if schema is False else schema, path=step)


def _exact(number: float) -> Fraction:
    return Fraction(repr(number))


def _frozen(value: Any) -> Hashable:
    """Equal where JSON Schema says so: 1 is 1.0, but is not true."""
    if isinstance(value, dict):
        return frozenset((name, _frozen(inner)) for name, inner in value.items())
    if isinstance(value, list):
        return ("list", *map(_frozen, value))
    return isinstance(value, bool), value
