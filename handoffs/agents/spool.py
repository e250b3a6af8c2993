"""Writes that wait for the server, one file each. Step ids and idempotency keys give each one effect."""

from __future__ import annotations

import json
import os
import time
from contextlib import suppress

from handoffs.client import Problem, Task
from handoffs.client.home import data_folder, write_privately

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from handoffs.client.transport import Json

_STEPS_AT_ONCE = 25
_BYTES_AT_ONCE = 900_000
_PATIENCE_SECONDS = 5
_ASIDE = ".aside"


def is_outage(problem: Problem) -> bool:
    """The server has not judged the write, so it must be kept."""
    return problem.is_passing or problem.status in (None, 401)


def send(task: Task, write: Json) -> Json:
    """A write is a `path`, a `body` and a `key`. One that `outlives` its run is then made without it."""
    try:
        return _send_whole(task, write)
    except Problem as problem:
        parts = _smaller(write) if problem.status == 413 else []
        if not parts:
            raise
    return {"notices": [notice for part in parts for notice in send(task, part).get("notices", [])]}


def _smaller(write: Json) -> list[Json]:
    """A proxy may take less than the server does."""
    body = write["body"]
    if write["path"] == "/steps":
        return [write | {"body": [step]} for step in body] if len(body) > 1 else []
    return [write | {"body": body | {"workspace": None}}] if body.get("workspace") else []


def _send_whole(task: Task, write: Json) -> Json:
    if write["path"] == "/steps":
        return task.add_steps(write["body"])
    try:
        return task.post(write["path"], write["body"], key=write["key"])
    except Problem as problem:
        if not (write.get("outlives") and problem.code in ("run_ended", "task_stopped")):
            raise
    return task.in_run("").post(write["path"], write["body"], key=write["key"])


def keep(task: Task, write: Json) -> None:
    where = {"url": task.url, "token": task.token, "task": task.id, "run": task.run}
    path = os.path.join(_folder(task), f"{time.time_ns():020d}-{os.getpid()}.json")
    write_privately(path, json.dumps(where | write | {"body": _masked(write["body"])}), durably=True)


def deliver(task: Task) -> tuple[bool, list[str]]:
    """Whether nothing is left for this task, and the notices for its run. What has no run yet goes to that one."""
    folder = _folder(task)
    if not _paths(folder):
        return True, []
    import fcntl

    notices: list[str] = []
    deadline = time.monotonic() + _PATIENCE_SECONDS
    with open(f"{folder}.lock", "ab") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        for paths, write in _batches(folder, task.run):
            try:
                reply = send(task.in_run(write["run"]), write)
                notices += reply.get("notices", []) if write["run"] == task.run else []
            except Problem as problem:
                if problem.status == 500:
                    task.get()
                    # The server is up, so it fails on this write alone, which must not hold up the rest.
                    for path in paths:
                        os.replace(path, path + _ASIDE)
                    continue
                # Any other refusal is final. Among them is `key_reused`: it arrived before it was masked.
                if is_outage(problem):
                    raise
            for path in paths:
                os.remove(path)
            if time.monotonic() > deadline:
                return False, notices
    return True, notices


def deliver_all() -> int:
    """Tries again what was set aside, too. Returns how many were delivered."""
    before = waiting()
    for folder in _folders():
        for path in _paths(folder, _ASIDE):
            with suppress(FileNotFoundError):
                os.replace(path, path.removesuffix(_ASIDE))
        if last := next(filter(None, map(_read, _paths(folder)[::-1])), None):
            try:
                deliver(Task(last["url"], last["token"], last["task"], timeout=_PATIENCE_SECONDS))
            except Problem:
                continue
    return before - waiting()


def waiting() -> int:
    return sum(len(_paths(folder) + _paths(folder, _ASIDE)) for folder in _folders())


def _batches(folder: str, run: str) -> Iterator[tuple[list[str], Json]]:
    paths: list[str] = []
    batch: Json = {}
    for path in _paths(folder):
        write = _read(path)
        if write is None or not (write["run"] or run):
            continue
        if not write["run"]:
            # Saved first, or a lost reply could send it to two runs.
            write["run"] = run
            write_privately(path, json.dumps(write), durably=True)
        alike = write["path"] == batch.get("path") == "/steps" and write["run"] == batch["run"]
        if alike and len(paths) < _STEPS_AT_ONCE and sum(map(os.path.getsize, [*paths, path])) < _BYTES_AT_ONCE:
            paths.append(path)
            batch["body"] += write["body"]
            continue
        if paths:
            yield paths, batch
        paths, batch = [path], write
    if paths:
        yield paths, batch


def _masked(value: object) -> object:
    from handoffs.rules.secrets import mask

    if isinstance(value, dict):
        return {name: _masked(part) for name, part in value.items()}
    if isinstance(value, list):
        return [_masked(part) for part in value]
    return mask(value) if isinstance(value, str) else value


def _read(path: str) -> Json | None:
    try:
        with open(path, "rb") as file:
            return dict(json.load(file))
    except (OSError, ValueError):
        return None


def _root() -> str:
    return os.path.join(data_folder(), "agents", "spool")


def _folder(task: Task) -> str:
    return os.path.join(_root(), task.prefix.rpartition("/")[2].replace(".", "%2E"))


def _folders() -> list[str]:
    return [entry.path for entry in os.scandir(_root()) if entry.is_dir()] if os.path.isdir(_root()) else []


def _paths(folder: str, ending: str = ".json") -> list[str]:
    names = sorted(os.listdir(folder)) if os.path.isdir(folder) else []
    return [os.path.join(folder, name) for name in names if name.endswith(ending)]
