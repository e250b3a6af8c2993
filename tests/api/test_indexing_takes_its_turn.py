"""Left to SQLite's busy handler, the indexer would starve in a burst of writes, and the sweep's deadlines with it."""

from contextlib import contextmanager

from handoffs.models import SearchEntry
from handoffs.writes import indexing


def test_terms_are_stored_only_during_the_indexers_turn(task, monkeypatch):
    waiting, seen = SearchEntry.objects.filter(indexed=False), []

    @contextmanager
    def turn():
        seen.append(waiting.exists())
        yield
        seen.append(waiting.exists())

    monkeypatch.setattr(indexing, "alone", turn)

    indexing.catch_up()

    assert seen == [True, False]
