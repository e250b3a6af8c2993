"""Gets Django and the database ready for a command that runs on the server."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import django
from django.apps import apps
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from handoffs.config.errors import StartupError
from handoffs.loading import Loading

SERVE_LOCK = "serve.lock"
_MIGRATION_LOCK = 0x68616E646F6666


def load_django() -> None:
    # Not setdefault: this shell may belong to the user's own Django project.
    os.environ["DJANGO_SETTINGS_MODULE"] = "handoffs.config.settings"
    if apps.ready:
        return
    try:
        with Loading():
            django.setup()
    except (ImproperlyConfigured, OSError) as error:
        raise StartupError(str(error)) from None


def prepare() -> None:
    """Loads Django, and brings the database up to date."""
    load_django()
    from handoffs.models import search_triggers, triggers

    try:
        with one_at_a_time():
            executor = MigrationExecutor(connection)
            if executor.migration_plan(executor.loader.graph.leaf_nodes()):
                call_command("migrate", verbosity=0, interactive=False)
            elif not triggers.installed(connection):
                triggers.install(connection)
            if not search_triggers.installed(connection):
                search_triggers.install(connection)
    except DatabaseError as error:
        where = "HANDOFFS_DATABASE_URL" if connection.vendor == "postgresql" else connection.settings_dict["NAME"]
        raise StartupError(f"The database ({where}) cannot be used: {error}") from None


def disconnect() -> None:
    """A pool's threads and sockets survive neither a fork nor the interpreter's exit."""
    connection.close()
    if connection.vendor == "postgresql":
        connection.close_pool()  # type: ignore[attr-defined]


@contextmanager
def one_at_a_time() -> Iterator[None]:
    if connection.vendor != "postgresql":
        with FileLock(settings.HANDOFFS_HOME / "migrate.lock"):
            yield
        return
    # Outside the pool, which would hide the reason for a failed connection behind a time-out.
    import psycopg

    try:
        guard = psycopg.connect(**{"connect_timeout": 10, **connection.get_connection_params()})
    except psycopg.Error as error:
        raise DatabaseError(error) from None
    with guard:
        # Otherwise it would start, and fail on the first text that is not ASCII.
        if (encoding := guard.info.parameter_status("server_encoding")) != "UTF8":
            raise DatabaseError(f"its encoding is {encoding}. Create it with ENCODING 'UTF8'.")
        guard.execute("SELECT pg_advisory_xact_lock(%s)", [_MIGRATION_LOCK])
        yield
