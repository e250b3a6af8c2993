"""Where a value does not fit a schema."""

from collections.abc import Iterator
from typing import Any

from jsonschema import Draft7Validator, Draft201909Validator, Draft202012Validator, validators
from referencing import Registry

from handoffs.rules.record_types import formats
from handoffs.rules.record_types.definition import Schema
from handoffs.rules.record_types.faults import Fault, Stopwatch
from handoffs.rules.record_types.keywords import Keywords
from handoffs.rules.record_types.references import Parts
from handoffs.rules.record_types.wording import explain

DIALECTS: dict[str, Any] = {
    "json-schema.org/draft/2020-12/schema": Draft202012Validator,
    "json-schema.org/draft/2019-09/schema": Draft201909Validator,
    "json-schema.org/draft-07/schema": Draft7Validator,
}


def dialect_of(schema: Schema) -> Any:
    if not isinstance(schema, dict) or "$schema" not in schema:
        return Draft202012Validator
    return DIALECTS.get(str(schema["$schema"]).removeprefix("https://").removeprefix("http://").removesuffix("#"))


def misfits(schema: Schema, value: Any, watch: Stopwatch) -> Iterator[Fault]:
    dialect = dialect_of(schema)
    if isinstance(schema, dict):
        # On meeting $schema, jsonschema would go back to its own keywords.
        schema = {keyword: held for keyword, held in schema.items() if keyword not in ("$schema", "$id")}

    def applicable(part: Any) -> Iterator[tuple[str, Any]]:
        watch.check()
        for keyword in ["$ref"] if dialect is Draft7Validator and "$ref" in part else part:
            yield keyword, part[keyword]

    own = Keywords(Parts(schema), watch).by_name()
    keywords = {name: own.get(name, check) for name, check in dialect.VALIDATORS.items()}
    validator: Any = validators.create(
        {}, keywords, type_checker=dialect.TYPE_CHECKER, applicable_validators=applicable
    )
    for error in validator(schema, registry=Registry(), format_checker=formats.CHECKER).iter_errors(value):
        yield from explain(error)
