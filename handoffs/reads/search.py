"""Finds words in a task's records, documents and steps, closed and ended ones too."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from handoffs.models import Record, Step, Task
from handoffs.models.search import candidates
from handoffs.reads import steps
from handoffs.reads.searched import rows_of
from handoffs.rules.search.query import Excerpt, Query
from handoffs.rules.visible import one_line

_AT_ONCE = 50


@dataclass(frozen=True)
class Hit:
    row: Record | Step
    pieces: Excerpt

    @property
    def ref(self) -> str:
        return steps.ref_of(self.row) if isinstance(self.row, Step) else self.row.ref

    @property
    def kind(self) -> str:
        return "step" if isinstance(self.row, Step) else self.row.kind

    @property
    def excerpt(self) -> str:
        return one_line("".join(text for text, _ in self.pieces))


def search(task: Task, query: Query, start: int, limit: int) -> list[Hit]:
    """Hits hold every word. Records come first and then steps, each the newest first."""
    return [Hit(row, query.excerpt(text)) for row, text in islice(_matching(task, query), start, start + limit)]


def _matching(task: Task, query: Query) -> Iterator[tuple[Record | Step, str]]:
    entries = sorted(candidates(task.pk, query.terms), key=lambda entry: (entry[0], -entry[1]))
    for first in range(0, len(entries), _AT_ONCE):
        for row, text in rows_of(entries[first : first + _AT_ONCE]):
            if row and query.matches(text):
                yield row, text
