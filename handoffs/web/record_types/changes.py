"""What one version of a type changed, in sentences."""

from collections.abc import Iterator

from handoffs.rules.record_types import Definition, gate_sentence
from handoffs.rules.record_types.definition import Schema, same_json
from handoffs.web.record_types.fields import Row, table_of


def changes(old: Definition, new: Definition) -> list[str]:
    return [
        *_of_schema("ask", old.ask_schema, new.ask_schema),
        *_of_schema("result", old.result_schema, new.result_schema),
        *_of_gates(old, new),
    ]


def _of_schema(side: str, old: Schema, new: Schema) -> list[str]:
    if same_json(old, new):
        return []
    before, after = ({row.path: row for row in table_of(schema).rows} for schema in (old, new))
    told = [f"Removed {path} from the {side}." for path in before if path not in after]
    for path, row in after.items():
        if path not in before:
            told.append(f"Added {path} to the {side}: {_terms(row)}.")
        elif _terms(before[path]) != _terms(row):
            told.append(f"Changed {path} in the {side}. Was: {_terms(before[path])}. Now: {_terms(row)}.")
        elif before[path] != row:
            told.append(f"Reworded the description of {path} in the {side}.")
    return told or [f"Changed the schema of the {side}, in a way that its table does not show."]


def _terms(row: Row) -> str:
    return f"{'required' if row.required else 'optional'}, {row.words[0].lower()}{row.words[1:-1]}"


def _of_gates(old: Definition, new: Definition) -> Iterator[str]:
    before, after = ([gate_sentence(gate) for gate in each.gates] for each in (old, new))
    yield from (f"Removed a gate. {sentence}" for sentence in before if sentence not in after)
    yield from (f"Added a gate. {sentence}" for sentence in after if sentence not in before)
    if set(before) == set(after) and old.gates != new.gates:
        yield "Rearranged the gates."
