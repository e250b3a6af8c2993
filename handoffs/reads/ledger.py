"""How stored rows appear in events. Writing and verifying share these shapes."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any

from django.db.models import Model

from handoffs.models import Handoff, Record, Run, SourceVersion, Step, Task
from handoffs.models.watched import Watched
from handoffs.rules import seals
from handoffs.rules.times import stamp
from handoffs.rules.verifying.walking import PURGE as PURGE

TASK_SETTINGS = (
    "title",
    "state",
    "revision",
    "terms_revision",
    "review",
    "handover_tokens",
    "roles",
    "agreed_check",
    "budget",
    "repository",
    "ancestors",
    "delegation",
    "delegate",
    "remote",
    "deadline",
    "owner",
    "reviewer",
)
_RECORD_COLUMNS = tuple(
    field.attname for field in Record._meta.fields if field.name not in ("id", "task", "run", "live")
)
# What a run's calls, and retention, change without sealing it anew.
_RUN_COUNTERS = ["step_count", "expired_steps", "told_seq", "last_call_at", "paused"]
_RUN_COUNTERS += [field.name for field in Watched._meta.fields]


def record_content(record: Record, columns: Iterable[str] = _RECORD_COLUMNS) -> dict[str, Any]:
    return seals.as_logged(_content(record, columns))


def whole_record(record: Record) -> dict[str, Any]:
    return _content(record, _RECORD_COLUMNS)


def task_content(task: Task, columns: Iterable[str] = TASK_SETTINGS) -> dict[str, Any]:
    return _content(task, columns)


def handoff_content(handoff: Handoff) -> dict[str, Any]:
    return _whole(handoff) | {"workspace": handoff.workspace and _whole(handoff.workspace)}


def run_content(run: Run) -> dict[str, Any]:
    return _whole(run, *_RUN_COUNTERS) | {"lease": str(run.lease), "workspace": run.workspace and _whole(run.workspace)}


def text_content(version: SourceVersion) -> dict[str, Any]:
    return _whole(version)


def step_content(step: Step) -> dict[str, Any]:
    return _whole(step)


def handoff_seal(handoff: Handoff) -> str:
    return seals.of_handoff(handoff_content(handoff))


def run_seal(run: Run) -> str:
    return seals.of_run(run_content(run))


def text_digest(version: SourceVersion) -> str:
    return seals.of_text(text_content(version))


def steps_digest(steps: Iterable[Step]) -> str:
    return seals.of_steps(map(step_content, steps))


def _whole(row: Model, *but: str) -> dict[str, Any]:
    """Without primary and foreign keys, so that a copy in another database still verifies."""
    own = [field.name for field in row._meta.fields if not (field.primary_key or field.is_relation)]
    return _content(row, (column for column in own if column not in but))


def _content(row: Model, columns: Iterable[str]) -> dict[str, Any]:
    return {name: stamp(value) if isinstance(value := getattr(row, name), datetime) else value for name in columns}
