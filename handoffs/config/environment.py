"""Reads the HANDOFFS_* variables into settings, and says plainly what is wrong with one."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url
from django.core.exceptions import ImproperlyConfigured

from handoffs.client.home import data_folder

WEB_THREADS = 8
_USES_BEFORE_PREPARING = 2
SECRET_KEY_FILE = "secret-key"


def home() -> Path:
    folder = Path(data_folder())
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        detail = f"The data folder {folder} cannot be made ({error.strerror}). Set HANDOFFS_HOME to another."
        raise ImproperlyConfigured(detail) from None
    return folder


def secret_key(folder: Path) -> str:
    if given := os.environ.get("HANDOFFS_SECRET_KEY"):
        return given
    path = folder / SECRET_KEY_FILE
    if not path.exists():
        # Linked into place whole, so that processes that start together all read the same key.
        with tempfile.NamedTemporaryFile("w", dir=folder) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.link(draft.name, path)
    return path.read_text().strip()


def value_of(variable: str) -> str:
    return os.environ.get(variable, "").strip()


def address(variable: str, *schemes: str) -> str:
    url = value_of(variable)
    if url and not url.startswith(tuple(f"{scheme}://" for scheme in schemes)):
        raise ImproperlyConfigured(f"{variable} must start with {schemes[0]}://.")
    try:
        _ = urlsplit(url).port
    except ValueError:
        raise _malformed(variable) from None
    return url


def _malformed(variable: str) -> ImproperlyConfigured:
    """Never quotes the value, which may hold a password."""
    return ImproperlyConfigured(f"{variable} is not a valid URL. Check its port, and percent-encode any password.")


def database(folder: Path) -> dict[str, Any]:
    url = address("HANDOFFS_DATABASE_URL", "postgresql", "postgres")
    if not url:
        return {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": folder / "handoffs.sqlite3",
            "CONN_MAX_AGE": None,
            "OPTIONS": {
                # A deferred transaction that later writes fails at once when another is writing.
                "transaction_mode": "IMMEDIATE",
                "timeout": 30,
                "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
            },
        }
    try:
        parsed: dict[str, Any] = dict(dj_database_url.parse(url, conn_health_checks=True))
    except ValueError:
        raise _malformed("HANDOFFS_DATABASE_URL") from None
    if not parsed["NAME"]:
        raise ImproperlyConfigured("HANDOFFS_DATABASE_URL must name a database, as in postgresql://localhost/handoffs.")
    # Our backend goes on waiting for a busy pool. Left to reconnect, the pool would pause for minutes after an outage.
    pool = {"min_size": 1, "max_size": WEB_THREADS + 4, "timeout": 0.5, "reconnect_timeout": 1}
    options = {"connect_timeout": 5, **parsed.get("OPTIONS", {}), "pool": pool}
    prepares = options.pop("prepared_statements", True)
    if prepares not in (True, False):
        raise ImproperlyConfigured("HANDOFFS_DATABASE_URL must give prepared_statements as true or false.")
    options["prepare_threshold"] = _USES_BEFORE_PREPARING if prepares else None
    return parsed | {"ENGINE": "handoffs.config.postgresql", "OPTIONS": options}


def allowed_hosts(url: str) -> list[str]:
    named = [urlsplit(url).hostname or "", *os.environ.get("HANDOFFS_ALLOWED_HOSTS", "").split(",")]
    return ["localhost", "127.0.0.1", "[::1]", *(host.strip() for host in named if host.strip())]
