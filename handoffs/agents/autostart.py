"""Starts this machine's embedded server in the background, and stops it."""

from __future__ import annotations

import os
import signal
import subprocess
import sys
import time
from urllib.parse import urlsplit

from handoffs.client import terminals, transport
from handoffs.client.context import variable
from handoffs.client.errors import Problem
from handoffs.client.home import DEFAULT_URL, EMBEDDED_FILE, PROCESS_FILE, data_folder, local_address

LOG_FILE = "serve.log"
_PATIENCE_SECONDS = 20
_OF_CLIENTS = ("HANDOFFS_URL", "HANDOFFS_TOKEN", "HANDOFFS_TASK", "HANDOFFS_RUN", "HANDOFFS_BRIEFING")


def is_embedded(url: str) -> bool:
    """Whether that is the address of a server that last ran on this data folder, and needed no services."""
    same = url.replace("//localhost:", "//127.0.0.1:") == local_address().replace("//localhost:", "//127.0.0.1:")
    return same and os.path.exists(os.path.join(data_folder(), EMBEDDED_FILE))


def start_embedded() -> bool:
    """Whether it now answers, at `local_address()`. On a new data folder, it is started for the first time."""
    url = local_address() or DEFAULT_URL
    if local_address() and answers(url):
        return True
    elsewhere = variable("DATABASE_URL") or variable("REDIS_URL") or (local_address() and not is_embedded(url))
    if elsewhere or variable("AUTOSTART").lower() in ("0", "no", "off", "false"):
        return False
    server, deadline = _launch(url), time.monotonic() + _PATIENCE_SECONDS
    while time.monotonic() < deadline:
        gone = server.poll() is not None
        if local_address() and answers(url):
            return True
        # Two hooks may start one each. The loser exits, and waits here for the winner.
        if gone and not _is_locked():
            return False
        time.sleep(0.1)
    return False


def stop() -> bool:
    """False if none was running."""
    try:
        with open(os.path.join(data_folder(), PROCESS_FILE), encoding="utf-8") as file:
            name = file.read()
        if not name or terminals.is_gone(name):
            return False
        os.kill(int(name.partition("-")[0]), signal.SIGTERM)
    except (FileNotFoundError, ProcessLookupError):
        return False
    except (OSError, ValueError) as error:
        raise Problem("cannot_stop", f"The server cannot be stopped: {error}.") from None
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not terminals.is_gone(name):
        if time.monotonic() > deadline:
            raise Problem("cannot_stop", f"The server, process {name.partition('-')[0]}, has not stopped yet.")
        time.sleep(0.05)
    return True


def _launch(url: str) -> subprocess.Popen[bytes]:
    address = urlsplit(url)
    os.makedirs(data_folder(), mode=0o700, exist_ok=True)
    environment = {name: value for name, value in os.environ.items() if name not in _OF_CLIENTS}
    command = [sys.executable, "-m", "handoffs", "serve", "--host", str(address.hostname), "--port", str(address.port)]
    with open(os.path.join(data_folder(), LOG_FILE), "ab") as log:
        return subprocess.Popen(
            command,
            cwd=data_folder(),
            env=environment | {"HANDOFFS_HOME": data_folder()},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,  # it prints a sign-in link, which is not for an agent to find
            stderr=log,
            start_new_session=True,
        )


def answers(url: str) -> bool:
    try:
        transport.exchange(url, "GET", "/healthz", {}, None, 2)
    except Problem:
        return False
    return True


def _is_locked() -> bool:
    import fcntl

    with open(os.path.join(data_folder(), "serve.lock"), "ab") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except OSError:
            return True
    return False
