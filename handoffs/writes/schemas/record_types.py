"""Defining a record type. What its schemas and gates say is checked by the rules."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, WithJsonSchema

from handoffs.rules.record_types import Definition, Gate
from handoffs.rules.record_types.definition import stored_size
from handoffs.writes.schemas.base import Input, NotBlank, Storable, Title

MOST_GATES = 50
_MOST_VALUE_BYTES = 2_000


def _schema(schema: object) -> object:
    if not isinstance(schema, dict | bool):
        raise ValueError('Give a JSON Schema, such as {"type": "object", "required": ["quantity"]}.')
    return schema


def _value(value: object) -> object:
    if stored_size(value) > _MOST_VALUE_BYTES:
        raise ValueError(f"The limit is {_MOST_VALUE_BYTES:,} bytes. Put a longer list in the ask.")
    return value


JsonSchema = Annotated[Any, AfterValidator(_schema), WithJsonSchema({"type": ["object", "boolean"]})]
JmesPath = Annotated[str, Field(max_length=300), Storable, NotBlank]


class GateInput(Input):
    field: JmesPath = Field(description="A JMESPath into the result. A list is held element by element.")
    op: Literal["<", "<=", "=", ">=", ">", "in"]
    value: Annotated[Any, AfterValidator(_value)] = None
    value_from: JmesPath | None = Field(None, description="In place of `value`: a JMESPath into the ask.")
    text: Title | None = Field(None, description="The gate in your words.")


class NewType(Input):
    ask_schema: JsonSchema = {}
    result_schema: JsonSchema = {}
    gates: Annotated[list[GateInput], Field(max_length=MOST_GATES)] = []
    base_version: int | None = Field(
        None, ge=0, le=10**9, description="Refuse unless this is still the latest version; 0 for a new type."
    )

    @property
    def definition(self) -> Definition:
        return Definition(self.ask_schema, self.result_schema, tuple(Gate(**dict(gate)) for gate in self.gates))
