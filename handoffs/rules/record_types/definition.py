"""One version of a type, as it is stored and as it is worked with."""

import json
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

    def says_the_same_as(self, other: Self) -> bool:
        return same_json(self.as_json(), other.as_json())


def stored_size(value: object) -> int:
    """In bytes, without spacing. Raises ValueError, with a sentence, for what no reply could give back."""
    try:
        return len(json.dumps(value, ensure_ascii=False, separators=(",", ":"), allow_nan=False).encode())
    except UnicodeError:
        raise ValueError("This holds half a surrogate pair, which is no character.") from None
    except ValueError:
        raise ValueError("This holds a number that is too large.") from None


def same_json(one: object, other: object) -> bool:
    """Whatever the order of the keys. Python's own == would take true for 1."""
    return json.dumps(one, sort_keys=True) == json.dumps(other, sort_keys=True)
