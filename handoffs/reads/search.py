"""Finds words in a task's records and steps, closed and ended ones too."""

import re
from dataclasses import dataclass
from functools import reduce
from operator import or_

from django.db.models import Q

from handoffs.models import Step, Task
from handoffs.rules.visible import one_line

_AROUND = 80
_MOST_WORDS = 10


@dataclass(frozen=True)
class Hit:
    ref: str
    kind: str
    excerpt: str


def search(task: Task, query: str, start: int, limit: int) -> list[Hit]:
    """Hits hold every word. Records come first, the newest first."""
    words = query.split()[:_MOST_WORDS]
    end = start + limit
    records = task.records.filter(*_holding(words, "text", "output")).order_by("-pk")[:end]
    hits = [Hit(record.ref, record.kind, _excerpt(f"{record.text}\n{record.output}", words)) for record in records]
    steps = Step.objects.filter(*_holding(words, "input", "output"), run__task=task).select_related("run")
    for step in steps.order_by("-pk")[: end - len(hits)]:
        where = f"run {step.run.number}, step {step.number}"
        hits.append(Hit(where, "step", _excerpt(f"{step.input}\n{step.output}", words)))
    return hits[start:]


def _holding(words: list[str], *columns: str) -> list[Q]:
    return [reduce(or_, (Q(**{f"{column}__icontains": word}) for column in columns)) for word in words]


def _excerpt(text: str, words: list[str]) -> str:
    match = re.search(re.escape(words[0]), text, re.IGNORECASE)
    start = max(0, match.start() - _AROUND) if match else 0
    end = start + 2 * _AROUND + len(words[0])
    return one_line(f"{'…' if start else ''}{text[start:end].strip()}{'…' if text[end:].strip() else ''}")
