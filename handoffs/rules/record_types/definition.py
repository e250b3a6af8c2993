"""One version of a type, as it is stored and as it is worked with."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self, TypeAlias

Schema: TypeAlias = dict[str, Any] | bool


@dataclass(frozen=True)
class Gate:
    """`field` is a JMESPath into the result. It is held to `value`, or to what `value_from` finds in the ask."""

    field: str
    op: str
    value: Any = None
    value_from: str | None = None
    text: str | None = None

    def as_json(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if value is not None}


@dataclass(frozen=True)
class Definition:
    ask_schema: Schema = field(default_factory=dict)
    result_schema: Schema = field(default_factory=dict)
    gates: tuple[Gate, ...] = ()

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        gates = tuple(Gate(**gate) for gate in data.get("gates", ()))
        return cls(data.get("ask_schema", {}), data.get("result_schema", {}), gates)

    def as_json(self) -> dict[str, Any]:
        gates = [gate.as_json() for gate in self.gates]
        return {"ask_schema": self.ask_schema, "result_schema": self.result_schema, "gates": gates}
