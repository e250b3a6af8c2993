"""Makes one SQL statement fail, and says what a write did to the database."""

from collections import Counter
from contextlib import ExitStack
from functools import cache
from unittest.mock import patch

from django.apps import apps
from django.db import OperationalError, connection

from handoffs.reads import handover, sources

COMMIT = "COMMIT"


class Failing(ExitStack):
    """The statement with this number is replaced by one that the database refuses. A commit counts as a statement."""

    def __init__(self, number=0):
        super().__init__()
        self.number, self.seen = number, []

    def __enter__(self):
        # What is remembered would spare some statements, and renumber the rest.
        handover.forget()
        sources.forget()
        self.commit = connection._commit
        self.enter_context(connection.execute_wrapper(self._execute))
        self.enter_context(patch.object(connection, "_commit", self._commit))
        return self

    @property
    def failed(self):
        return self.seen[self.number - 1] if len(self.seen) >= self.number else None

    def _is_next(self, sql):
        self.seen.append(sql)
        return len(self.seen) == self.number

    def _execute(self, execute, sql, params, many, context):
        if self._is_next(sql):
            with connection.wrap_database_errors:
                context["cursor"].cursor.execute("SELECT a_planted_fault()")
        return execute(sql, params, many, context)

    def _commit(self):
        if self._is_next(COMMIT):
            raise OperationalError("A planted fault.")
        self.commit()


class FailingAtTheEnd(Failing):
    """Fails at the last moment at which so many changes can be undone. `seen` then lists all that leads to it."""

    def __init__(self, changes):
        super().__init__()
        self.changes = changes

    def _is_next(self, sql):
        self.seen.append(sql)
        ends = sql == COMMIT or not connection.in_atomic_block
        if not self.number and ends and changes_among(self.seen) == self.changes:
            self.number = len(self.seen)
        return len(self.seen) == self.number


def changes_among(statements):
    """Apart from those that sign someone in, which `signins.py` covers."""
    changing = (sql for sql in statements if sql.lstrip().startswith(("INSERT", "UPDATE", "DELETE")))
    return sum("django_session" not in sql and 'SET "last_login"' not in sql for sql in changing)


@cache
def _tables():
    return [model._meta.db_table for model in apps.get_app_config("handoffs").get_models()]


def contents():
    """Every row. It is read after each of some 1,500 failures, so it bypasses Django."""
    connection.ensure_connection()
    if connection.vendor == "sqlite":
        return {name: set(connection.connection.execute(f"SELECT * FROM {name}")) for name in _tables()}
    columns = ", ".join(f"ARRAY(SELECT row::text FROM {name} AS row)" for name in _tables())
    return dict(zip(_tables(), map(set, connection.connection.execute(f"SELECT {columns}").fetchone()), strict=True))


def effect(before, after):
    """For each table, how many rows it gained and lost. A changed row is one of each."""
    gained = Counter({f"+{name}": len(after[name] - rows) for name, rows in before.items()})
    return gained + Counter({f"-{name}": len(rows - after[name]) for name, rows in before.items()})
