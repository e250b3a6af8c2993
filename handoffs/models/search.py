"""The search index: FTS5 on SQLite, and a tsvector with a GIN index on PostgreSQL.

A trigger gives each record and step an entry, and a new one whenever its words change. A job then stores the entry's
terms, so no write waits for that. The terms of an entry that is gone lead nowhere.
"""

from collections.abc import Collection, Mapping

from django.db import connection, models, transaction
from django.db.backends.base.base import BaseDatabaseWrapper

from handoffs.rules.search.terms import EVERYTHING, LENGTH

TERMS = "handoffs_search_terms"
_CREATE = {
    "sqlite": [
        f"""CREATE VIRTUAL TABLE IF NOT EXISTS {TERMS}
        USING fts5(terms, content='', detail=none, columnsize=0, tokenize="ascii tokenchars '_'")"""
    ],
    "postgresql": [
        f"CREATE TABLE IF NOT EXISTS {TERMS} (entry_id bigint NOT NULL, terms tsvector NOT NULL)",
        # Every search reads the list of pending terms, whichever task they are from, so it is kept short.
        f"CREATE INDEX IF NOT EXISTS {TERMS}_gin ON {TERMS} USING gin (terms) WITH (gin_pending_list_limit = 512)",
        f"CREATE INDEX IF NOT EXISTS {TERMS}_entry ON {TERMS} (entry_id)",
    ],
}
_INSERT = {
    "sqlite": f"INSERT INTO {TERMS} (rowid, terms) VALUES (%s, %s)",
    "postgresql": f"INSERT INTO {TERMS} VALUES (%s, array_to_tsvector(string_to_array(%s, ' ')))",
}
_EMPTY = {"sqlite": f"INSERT INTO {TERMS} ({TERMS}) VALUES ('delete-all')", "postgresql": f"TRUNCATE {TERMS}"}
_MOST_LOOKED_UP = 60


class SearchEntry(models.Model):
    """Written by triggers, so it names its rows by number."""

    task_id = models.BigIntegerField()
    is_step = models.BooleanField(help_text="Or else a record.")
    row_id = models.BigIntegerField()
    indexed = models.BooleanField(db_default=False)

    class Meta:
        verbose_name_plural = "search entries"
        constraints = [models.UniqueConstraint(fields=["row_id", "is_step"], name="search_entry_once")]
        indexes = [models.Index(fields=["task_id", "id"], condition=models.Q(indexed=False), name="search_waiting")]

    def __str__(self) -> str:
        return f"{'Step' if self.is_step else 'Record'} {self.row_id}"


ENTRIES = SearchEntry._meta.db_table


def _scoped(task_id: int, term: str) -> str:
    """Each task has terms of its own, so a search never reads another's."""
    return f"{task_id}_{term}"


def create_terms(connection: BaseDatabaseWrapper) -> None:
    with connection.cursor() as cursor:
        for statement in _CREATE[connection.vendor]:
            cursor.execute(statement)


def store(terms: Mapping[SearchEntry, Collection[str]]) -> None:
    """Passes over an entry that has been replaced since it was read, or that another worker has stored."""
    with transaction.atomic(), connection.cursor() as cursor:
        waiting = SearchEntry.objects.filter(pk__in=[entry.pk for entry in terms], indexed=False)
        claimed = set(waiting.select_for_update(skip_locked=True).values_list("pk", flat=True))
        SearchEntry.objects.filter(pk__in=claimed).update(indexed=True)
        rows = sorted(_row(entry, own) for entry, own in terms.items() if entry.pk in claimed)
        cursor.executemany(_INSERT[connection.vendor], rows)


def remove_steps(terms: Mapping[int, Collection[str]]) -> None:
    """By each step's id, its terms: FTS5 keeps no list of them, and must be told what to take out."""
    entries = SearchEntry.objects.filter(is_step=True, row_id__in=terms)
    stored = [entry for entry in entries.select_for_update().order_by("pk") if entry.indexed]
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(f"DELETE FROM {TERMS} WHERE entry_id = ANY(%s)", [[entry.pk for entry in stored]])
        else:
            rows = [_row(entry, terms[entry.row_id]) for entry in stored]
            cursor.executemany(f"INSERT INTO {TERMS} ({TERMS}, rowid, terms) VALUES ('delete', %s, %s)", rows)
    entries.delete()


def _row(entry: SearchEntry, terms: Collection[str]) -> tuple[int, str]:
    return entry.pk, " ".join(_scoped(entry.task_id, term) for term in terms)


def candidates(task_id: int, terms: list[str]) -> set[tuple[bool, int]]:
    """`is_step` and `row_id` of each entry that has all these terms, or is still waiting for its own."""
    # These first, so that one which is indexed in between is not missed.
    found = set(SearchEntry.objects.filter(task_id=task_id, indexed=False).values_list("is_step", "row_id"))
    wanted = [(_scoped(task_id, term), len(term) < LENGTH) for term in terms[:_MOST_LOOKED_UP]]
    look_up = _in_tsvectors if connection.vendor == "postgresql" else _in_fts5
    return found | {(bool(is_step), row) for is_step, row in look_up(wanted, _scoped(task_id, EVERYTHING))}


def _in_fts5(wanted: list[tuple[str, bool]], otherwise: str) -> list[tuple[int, int]]:
    query = " AND ".join(f'"{term}"{"*" * is_start}' for term, is_start in wanted)
    with connection.cursor() as cursor:
        cursor.execute(
            f"SELECT is_step, row_id FROM {ENTRIES} WHERE id IN (SELECT rowid FROM {TERMS} WHERE {TERMS} MATCH %s)",
            [f'({query}) OR "{otherwise}"'],
        )
        return list(cursor.fetchall())


def _in_tsvectors(wanted: list[tuple[str, bool]], otherwise: str) -> list[tuple[int, int]]:
    query = " & ".join(f"'{term}'{':*' * is_start}" for term, is_start in wanted)
    with transaction.atomic(), connection.cursor() as cursor:
        # The planner does not see that each vector is stored out of line, and would read them all.
        cursor.execute("SET LOCAL enable_seqscan = off")
        cursor.execute(
            f"SELECT is_step, row_id FROM {ENTRIES}"
            f" WHERE id = ANY(ARRAY(SELECT entry_id FROM {TERMS} WHERE terms @@ %s::tsquery))",
            [f"({query}) | '{otherwise}'"],
        )
        return list(cursor.fetchall())


def compact(connection: BaseDatabaseWrapper) -> None:
    """Leaves no trace of erased text. Neither database can drop single terms for good, so the job stores all anew."""
    with transaction.atomic(connection.alias), connection.cursor() as cursor:
        cursor.execute(_EMPTY[connection.vendor])
        SearchEntry.objects.using(connection.alias).filter(indexed=True).update(indexed=False)
