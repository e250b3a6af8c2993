"""Django's PostgreSQL backend. It is quick to say that the database is away or back, and can prepare statements."""

import time
from typing import Any

import psycopg
from django.db.backends.postgresql import base, operations
from django.db.backends.utils import CursorWrapper
from psycopg_pool import PoolTimeout

_SECONDS_FOR_A_BUSY_POOL = 10


class DatabaseOperations(operations.DatabaseOperations):
    def last_executed_query(self, cursor: Any, sql: Any, params: Any) -> Any:
        """For Django's log of queries, since a preparing cursor never puts the values into the SQL."""
        if type(cursor) is psycopg.Cursor:
            return self.compose_sql(sql, params)
        return super().last_executed_query(cursor, sql, params)


class DatabaseWrapper(base.DatabaseWrapper):
    ops_class = DatabaseOperations

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        """The pool times out alike when it is busy and when the database is away. A new connection tells which."""
        deadline = time.monotonic() + _SECONDS_FOR_A_BUSY_POOL
        while True:
            try:
                return super().get_new_connection(conn_params)
            except PoolTimeout:
                if time.monotonic() > deadline:
                    raise
            psycopg.connect(**conn_params).close()
            # After a restart all its connections are dead, and it would pause longer after each one that it tried.
            self.pool.check()  # type: ignore[attr-defined]

    def preparing_cursor(self) -> CursorWrapper:
        """Its values are sent apart from the SQL, so that psycopg can have PostgreSQL keep the plan of a repeated one.

        Django's `server_side_binding` would do that to every query, and a page's best plan depends on its values.
        """
        cursor = self.cursor()
        cursor.cursor = psycopg.Cursor(self.connection)
        return cursor
