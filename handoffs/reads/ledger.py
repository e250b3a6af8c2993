"""How stored rows appear in events. Writing and verifying share these shapes."""

from collections.abc import Iterable
from typing import Any

from handoffs.models import Record, Step, Task
from handoffs.rules.chain import fingerprint

_RECORD_COLUMNS = ("ref", "kind", "text", "status", "fields", "paths", "roles", "pinned", "author", "by_person")
TASK_SETTINGS = ("title", "state", "revision", "review", "handover_tokens", "roles", "agreed_check", "budget")


def record_content(record: Record) -> dict[str, Any]:
    content = {column: getattr(record, column) for column in _RECORD_COLUMNS}
    return content | {"output": fingerprint(record.output) if record.output else ""}


def task_content(task: Task, columns: Iterable[str] = TASK_SETTINGS) -> dict[str, Any]:
    return {column: getattr(task, column) for column in columns}


def steps_digest(steps: Iterable[Step]) -> str:
    return fingerprint([[s.number, s.tool, s.input, s.output, s.exit_code, s.tokens, float(s.cost)] for s in steps])
