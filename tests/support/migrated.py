"""Databases with every table and no row. They are copies, since migrating doubles the time that a start takes."""

import atexit
import shutil
import subprocess
import sys
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

from tests.support import services

_FILE = "handoffs.sqlite3"
_originals = ExitStack()
atexit.register(_originals.close)


def _migrate(**variables):
    """The data folder, in which a command that writes nothing has run."""
    home = _originals.enter_context(TemporaryDirectory(prefix="handoffs-migrated-"))
    command = [sys.executable, "-m", "handoffs", "verify"]
    done = subprocess.run(command, env={"HANDOFFS_HOME": home, **variables}, capture_output=True, timeout=120)
    assert done.returncode == 0, done.stderr.decode()
    return Path(home)


@cache
def _sqlite_original():
    return _migrate() / _FILE


@cache
def _postgresql_original():
    url = _originals.enter_context(services.scratch_database())
    _migrate(HANDOFFS_DATABASE_URL=url)
    return urlsplit(url).path.removeprefix("/")


def put_sqlite_database(home):
    Path(home).mkdir(mode=0o700, exist_ok=True)
    shutil.copy(_sqlite_original(), Path(home) / _FILE)


def postgresql_database():
    return services.scratch_database(template=_postgresql_original())
