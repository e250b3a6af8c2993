"""The Python client. Replies are the API's JSON, and whatever does not succeed raises `Problem`."""

from __future__ import annotations

import os
from urllib.parse import quote, urlencode

from handoffs.client import transport
from handoffs.client.errors import Problem

# `typing` would add a tenth to the start of every command.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from handoffs.client.transport import Json

_PAGE = 1000


def new_key() -> str:
    return os.urandom(16).hex()


def _segment(name: str) -> str:
    if not name or "/" in name:
        raise Problem("not_found", f"{name!r} is no id or ref. `handoffs tasks` and `handoffs records` list them.")
    return quote(name, errors="replace")


class Routes:
    """The routes under one path, called with one token and, if `run` is set, in that run's name."""

    prefix = ""

    def __init__(self, url: str, token: str, *, run: str = "", timeout: float = 60) -> None:
        for name, value in (("token", token), ("run", run)):
            if not (value.isascii() and value.isprintable()):
                raise Problem(f"bad_{name}", f"The {name} holds characters that none has. Copy it again.")
        self.url, self.token, self.run, self.timeout = url.rstrip("/"), token, run, timeout

    def get(self, path: str = "", **query: object) -> Json:
        given = {name: value for name, value in query.items() if value is not None}
        return self._call("GET", f"{path}?{urlencode(given, errors='replace')}" if given else path)

    def items(self, path: str, **query: object) -> Iterator[Json]:
        """Every item of a list, page by page."""
        page = self.get(path, limit=_PAGE, **query)
        yield from page["items"]
        while page["next"]:
            page = self.get(path, limit=_PAGE, after=page["next"], **query)
            yield from page["items"]

    def post(self, path: str, body: object = None, *, key: str | None = None) -> Json:
        """Has one effect however often it is retried. Give a `key` to extend that to your own retries."""
        return self._call("POST", path, {} if body is None else body, {"Idempotency-Key": key or new_key()})

    def patch(self, path: str, body: object) -> Json:
        return self._call("PATCH", path, body)

    def _call(self, method: str, path: str, body: object = None, extra: dict[str, str] | None = None) -> Json:
        headers = {"Authorization": f"Bearer {self.token}", **(extra or {})}
        if self.run:
            headers["Handoffs-Run"] = self.run
        content = None
        if body is not None:
            content, headers["Content-Type"] = transport.encode(body), "application/json"
        return transport.exchange(self.url, method, f"/api/v1{self.prefix}{path}", headers, content, self.timeout)


class Client(Routes):
    """A project. Paths are relative to /api/v1."""

    def create_task(self, goal: str, **fields: object) -> Task:
        return self.task(self.post("/tasks", {"goal": goal, **fields})["id"])

    def task(self, id: str, *, run: str = "") -> Task:
        return Task(self.url, self.token, id, run=run, timeout=self.timeout)


class Task(Routes):
    """One task. Paths are relative to /api/v1/tasks/ID."""

    def __init__(self, url: str, token: str, id: str, *, run: str = "", timeout: float = 60) -> None:
        super().__init__(url, token, run=run, timeout=timeout)
        self.id = id
        self.prefix = f"/tasks/{_segment(id)}"

    def in_run(self, run: str, *, timeout: float | None = None) -> Task:
        return Task(self.url, self.token, self.id, run=run, timeout=timeout or self.timeout)

    def add(self, kind: str, text: str, **fields: object) -> str:
        """Writes a record, and returns its ref."""
        ref: str = self.post("/records", {"kind": kind, "text": text, **fields})["ref"]
        return ref

    def record(self, ref: str) -> Json:
        return self.get(f"/records/{_segment(ref.upper())}")

    def apply(self, verb: str, ref: str, **fields: object) -> Json:
        """One of a record's verbs, such as close, done or refute."""
        return self.post(f"/records/{_segment(ref.upper())}/{verb}", fields)

    def handover(self, role: str | None = None) -> Json:
        return self.get("/handover", role=role)

    def request_handoff(self, **fields: object) -> Json:
        return self.post("/handoffs", fields)

    def start_run(self, *, key: str | None = None, **fields: object) -> Json:
        """Pass the reply's `run` to `in_run`. The run before is not named: it has ended, and would be refused."""
        return self.in_run("").post("/runs", fields, key=key)

    def get_run(self) -> Json:
        """Renews the run's lease too."""
        return self.get(self._run_path())

    def end_run(self, **fields: object) -> Json:
        return self.post(f"{self._run_path()}/end", fields)

    def _run_path(self) -> str:
        if not self.run:
            raise Problem("no_run", "There is no run here. Start one with `handoffs start`, or set HANDOFFS_RUN.")
        return f"/runs/{_segment(self.run)}"


def briefing(started: Json) -> str:
    """What a fresh run reads: the approved text, then each notice on a line."""
    text: str = started["text"]
    if started["notices"] and not text.endswith("\n"):
        text += "\n"
    return text + "".join(f"{notice}\n" for notice in started["notices"])
