"""What an agent at an endpoint is told. The terms are sentences, since any agent reads text."""

from typing import Any

from handoffs.models import Record, Task
from handoffs.reads import delegations, record_types, records
from handoffs.rules.chain import fingerprint
from handoffs.rules.delegations import as_text
from handoffs.rules.kinds import REQUIREMENTS, Kind, Status
from handoffs.rules.record_types import gate_sentences
from handoffs.rules.times import stamp
from handoffs.rules.visible import one_line


def opening(child: Task) -> list[dict[str, Any]]:
    """The parts of the first message."""
    ask = delegations.ask_of(child)
    goal = records.live_of(child, Kind.GOAL).filter(status=Status.CURRENT).first()
    lines = [term for term in of(child) if not term.startswith("Goal: ")]
    if child.deadline:
        lines.append(f"Deadline: {stamp(child.deadline.replace(microsecond=0))}")
    data = [{"data": content}] if (content := delegations.content_of(ask)) else []
    # Indented, so that no line of an agent's text can pose as a term.
    text = "\n  ".join((goal.text if goal else child.title).splitlines())
    return [{"text": text}, *data, {"text": "\n".join([*lines, *_form(child, ask)])}]


def of(child: Task) -> list[str]:
    """As they stand now, one a line."""
    held = list(records.live_of(child, *REQUIREMENTS, Kind.NOTE))
    return [*filter(None, map(_line, held)), _permissions(held)]


def untold(child: Task, told: list[str]) -> list[str]:
    return [term for term in of(child) if digest(term) not in told]


def digest(term: str) -> str:
    return fingerprint(term)[:16]


def _line(record: Record) -> str:
    text = one_line(record.text)
    if record.kind == Kind.CONSTRAINT:
        paths = f" (paths: {one_line(', '.join(record.paths))})" if record.paths else ""
        return f"{'Constraint' if record.status == Status.CURRENT else 'Unconfirmed constraint'}: {text}{paths}"
    if record.kind in (Kind.GOAL, Kind.CRITERION) and record.status == Status.CURRENT:
        return f"{record.kind.capitalize()}: {text}"
    if revised := record.fields.get("revised_above"):
        return f"New {revised} of the task that delegated this one: {text}"
    return ""


def _permissions(held: list[Record]) -> str:
    """In one line, so that a permission which is taken away changes it too."""
    granted = [one.fields for one in held if one.kind == Kind.PERMISSION and one.status == Status.CURRENT]
    sentences = [
        f"{label}: {', '.join(verbs)}."
        for effect, label in (("allow", "Allowed"), ("forbid", "Forbidden"))
        if (verbs := sorted({one["verb"] for one in granted if one["effect"] == effect}))
    ]
    return " ".join([*sentences, f"Ask before any {'other ' if sentences else ''}outside action."])


def _form(child: Task, ask: Record) -> list[str]:
    """The gates too: a task that has completed cannot be asked to try again."""
    if "type" not in ask.fields:
        return []
    found = record_types.get_type(child.project_id, ask.fields["type"], ask.fields["type_version"])
    definition = record_types.definition_of(found)
    schema = definition.result_schema if isinstance(definition.result_schema, dict) else {}
    return [f"Result as JSON: {as_text(schema)}", *map(one_line, gate_sentences(definition))]
