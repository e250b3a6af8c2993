"""Django's PostgreSQL backend. It is quick to say that the database is away or back, and can prepare statements."""

import time
from typing import Any

import psycopg
from django.db.backends.postgresql import base
from django.db.backends.utils import CursorWrapper
from psycopg_pool import PoolTimeout

_SECONDS_FOR_A_BUSY_POOL = 10


class DatabaseWrapper(base.DatabaseWrapper):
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
