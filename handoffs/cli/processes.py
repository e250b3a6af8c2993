"""Stopping a command that we started, with whatever it started.

It stays in our process group, so that it keeps the terminal and dies with the group. Its descendants are therefore
found through their parents.
"""

import os
import signal
import subprocess
import time
from contextlib import suppress
from glob import glob

from handoffs.cli import exits

GRACE_SECONDS = 5


def exit_status(process: subprocess.Popen[bytes]) -> int:
    code = process.wait()
    return exits.SIGNALLED - code if code < 0 else code


def failure_to_start(command: list[str], error: OSError) -> tuple[int, str]:
    status = exits.NO_SUCH_COMMAND if isinstance(error, FileNotFoundError) else exits.NOT_EXECUTABLE
    return status, f"{command[0]} cannot be run: {error.strerror}."


def stop(process: subprocess.Popen[bytes], first: signal.Signals) -> None:
    """Sends `first`, and kills what is left after the grace period."""
    family = _family({process.pid}) if process.poll() is None else set()
    try:
        if not (first == signal.SIGINT and _in_foreground()):
            _send(family, first)
        deadline = time.monotonic() + GRACE_SECONDS
        while (family := _family(family)) and time.monotonic() < deadline:
            time.sleep(0.05)
    finally:
        _send(family, signal.SIGKILL)
        process.kill()


def _in_foreground() -> bool:
    """If so, the terminal has sent its Ctrl-C to the whole group, and a second would cut a clean-up short."""
    with suppress(OSError), open("/dev/tty", "rb", buffering=0) as terminal:
        return os.tcgetpgrp(terminal.fileno()) == os.getpgrp()
    return False


def _send(pids: set[int], number: signal.Signals) -> None:
    # Parents first, as a rule, so that a shell does not go on to its next command.
    for pid in sorted(pids):
        with suppress(ProcessLookupError, PermissionError):
            os.kill(pid, number)


def _family(pids: set[int]) -> set[int]:
    """Those of them that still run, and their descendants."""
    parents = {int(pid): int(parent) for pid, state, parent in _process_table() if not state.startswith(b"Z")}
    family = pids & parents.keys()
    while children := {pid for pid, parent in parents.items() if parent in family} - family:
        family |= children
    return family


def _process_table() -> list[list[bytes]]:
    """The id, state and parent of each. Slim containers have no `ps`, and macOS has no /proc."""
    if not os.path.exists("/proc/self/stat"):
        listed = subprocess.run(["ps", "-A", "-o", "pid=", "-o", "stat=", "-o", "ppid="], capture_output=True)
        return [line.split() for line in listed.stdout.splitlines()]
    table = []
    for path in glob("/proc/[0-9]*/stat"):
        with suppress(OSError), open(path, "rb") as file:
            before, _, after = file.read().rpartition(b")")
            if after:
                table.append([before.split()[0], *after.split()[:2]])
    return table
