"""All that is wrong with an ask, a result or a type itself, by field.

The modules that need jsonschema and jmespath are imported late, so that the command line never loads them.
"""

from dataclasses import dataclass
from itertools import chain
from typing import Any

from handoffs.rules.record_types.definition import Definition
from handoffs.rules.record_types.faults import Stopwatch, gather


@dataclass(frozen=True)
class Faults:
    schema: dict[str, str]
    gates: dict[str, str]

    def __bool__(self) -> bool:
        return bool(self.schema or self.gates)

    def together(self) -> dict[str, str]:
        """A field that fails both its schema and a gate keeps both messages."""
        differing = (field for field, told in self.schema.items() if self.gates.get(field, told) != told)
        both = {field: f"{self.schema[field]} {self.gates[field]}" for field in differing}
        return self.schema | self.gates | both


def ask_faults(definition: Definition, ask: dict[str, Any]) -> dict[str, str]:
    """An ask that lacks what a gate compares with is at fault too: no result could ever pass."""
    from handoffs.rules.record_types import gates, validation

    watch = Stopwatch()
    misfits = validation.misfits(definition.ask_schema, ask, watch)
    return gather("ask", chain(misfits, *(gates.lacks(gate, ask, watch) for gate in definition.gates)))


def result_faults(definition: Definition, ask: dict[str, Any], result: dict[str, Any]) -> Faults:
    """Gates are tried even where the schema fails, so that one refusal tells all."""
    from handoffs.rules.record_types import gates, validation

    watch = Stopwatch()
    schema = gather("result", validation.misfits(definition.result_schema, result, watch))
    failures = chain(*(gates.failures(gate, ask, result, watch) for gate in definition.gates))
    return Faults(schema, gather("result", failures))


def definition_faults(definition: Definition) -> dict[str, str]:
    """The other checks trust a definition that has none."""
    from handoffs.rules.record_types import gates, schemas

    flaws = (((at, name), flaw) for at, gate in enumerate(definition.gates) for name, flaw in gates.flaws(gate))
    return (
        gather("ask_schema", schemas.flaws(definition.ask_schema))
        | gather("result_schema", schemas.flaws(definition.result_schema))
        | gather("gates", flaws)
    )
