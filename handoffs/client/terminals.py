"""A terminal is one process of an agent program. Its name holds the start time too, since process ids are reused."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

# Started for one hook, and gone a moment later.
_GO_BETWEENS = ("sh", "bash", "dash", "zsh", "ksh", "fish", "ash", "env", "timeout", "uv", "uvx")
_DEEPEST = 12


def of_this_hook() -> str:
    return next((name for name, program in ancestors() if not _goes_between(program)), "")


def ancestors() -> Iterator[tuple[str, str]]:
    """The name and the program of each, the nearest first."""
    pid = os.getppid()
    for _ in range(_DEEPEST):
        if not (found := _process(pid)):
            return
        name, program, pid = found
        yield name, program


def own_name() -> str:
    found = _process(os.getpid())
    return found[0] if found else ""


def is_gone(name: str) -> bool:
    """False for a terminal that could not be named."""
    found = _process(int(name.partition("-")[0])) if name else None
    return bool(name) and (found is None or found[0] != name)


def is_shared(name: str) -> bool:
    """Codex's app server holds many conversations at once: an editor's, or those of all terminals."""
    program, *arguments = _command_line(name) or [""]
    return os.path.basename(program).startswith("codex") and "app-server" in arguments


def serves_terminals(name: str) -> bool:
    """Of an app server: it listens for clients, rather than talking to the one program that started it."""
    return any(argument.startswith(("unix://", "ws://")) for argument in _command_line(name))


def _command_line(name: str) -> list[str]:
    pid = name.partition("-")[0]
    if not os.path.isdir("/proc/self"):
        return _ps("args=", pid).split()
    try:
        with open(f"/proc/{pid or 0}/cmdline", "rb") as file:
            return os.fsdecode(file.read()).split("\0")
    except OSError:
        return []


def _goes_between(program: str) -> bool:
    return program in _GO_BETWEENS or program.endswith(".sh")


def _process(pid: int) -> tuple[str, str, int] | None:
    """Its name, program and parent."""
    if not os.path.isdir("/proc/self"):
        return _as_ps_has_it(pid)
    try:
        with open(f"/proc/{pid}/stat", "rb") as file:
            head, _, tail = os.fsdecode(file.read()).rpartition(") ")
    except OSError:
        return None
    state, parent, *rest = tail.split()
    return None if state == "Z" else (f"{pid}-{rest[17]}", head.partition("(")[2], int(parent))


def _as_ps_has_it(pid: int) -> tuple[str, str, int] | None:
    try:
        parent, _, month, day, time, year, program = _ps("ppid=,lstart=,comm=", str(pid)).split(None, 6)
        return f"{pid}-{year}{month}{day}T{time.replace(':', '')}", os.path.basename(program).lstrip("-"), int(parent)
    except ValueError:
        return None


def _ps(columns: str, pid: str) -> str:
    import subprocess

    plain = os.environ | {"LC_ALL": "C", "TZ": "UTC"}
    try:
        listed = subprocess.run(["ps", "-ww", "-o", columns, "-p", pid], capture_output=True, text=True, env=plain)
    except (OSError, ValueError):
        return ""
    return listed.stdout.strip()
