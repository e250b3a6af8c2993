"""Stores the terms of what is new to the search index. They are derived, so the ledger has no event for them."""

import time

from handoffs.models import SearchEntry, search
from handoffs.reads.searched import rows_of
from handoffs.rules.search.terms import terms_of
from handoffs.writes.locks import alone

# These keep each transaction short, since on SQLite every write waits for it.
_MOST_ENTRIES, _MOST_TERMS = 100, 20_000


def catch_up(seconds: float = float("inf")) -> None:
    """What is left when the time is up is found all the same, only more slowly."""
    deadline = time.monotonic() + seconds
    waiting = SearchEntry.objects.filter(indexed=False).order_by("task_id", "pk")
    while entries := list(waiting[:_MOST_ENTRIES]):
        terms: dict[SearchEntry, set[str]] = {}
        for entry, (_, text) in zip(entries, rows_of([(one.is_step, one.row_id) for one in entries]), strict=True):
            terms[entry] = terms_of(text)
            if entry is entries[-1] or sum(map(len, terms.values())) > _MOST_TERMS:
                with alone():
                    search.store(terms)
                terms = {}
                if time.monotonic() > deadline:
                    return
