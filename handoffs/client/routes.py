"""Calls to the API: the token, the run, paging and retries."""

from __future__ import annotations

import os
from urllib.parse import quote, urlencode

from handoffs.client import transport
from handoffs.client.errors import Problem
from handoffs.client.limits import MAX_BODY

# `typing` would add a tenth to the start of every command.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from handoffs.client.transport import Json

_PAGE = 1000


def new_key() -> str:
    return os.urandom(16).hex()


def segment(name: str) -> str:
    if not name or "/" in name:
        raise Problem("not_found", f"{name!r} is no id or ref. `handoffs tasks` and `handoffs records` list them.")
    return quote(name, errors="replace")


def _with_query(path: str, query: dict[str, object]) -> str:
    given = {name: value for name, value in query.items() if value is not None}
    return f"{path}?{urlencode(given, errors='replace')}" if given else path


class Routes:
    """The routes under one path, called with one token and, if `run` is set, in that run's name."""

    prefix = ""

    def __init__(self, url: str, token: str, *, run: str = "", timeout: float = 60) -> None:
        for name, value in (("token", token), ("run", run)):
            if not (value.isascii() and value.isprintable()):
                raise Problem(f"bad_{name}", f"The {name} holds characters that none has. Copy it again.")
        self.url, self.token, self.run, self.timeout = url.rstrip("/"), token, run, timeout

    def get(self, path: str = "", **query: object) -> Json:
        return self._call("GET", _with_query(path, query))

    def get_file(self, path: str, **query: object) -> bytes:
        return transport.download(self.url, self._full(_with_query(path, query)), self._headers(), self.timeout)

    def stream_file(self, path: str) -> Iterator[bytes]:
        return transport.stream(self.url, self._full(path), self._headers(), self.timeout)

    def items(self, path: str, **query: object) -> Iterator[Json]:
        """Every item of a list, page by page."""
        page = self.get(path, limit=_PAGE, **query)
        yield from page["items"]
        while page["next"]:
            page = self.get(path, limit=_PAGE, after=page["next"], **query)
            yield from page["items"]

    def post(self, path: str, body: object = None, *, key: str | None = None) -> Json:
        """Has one effect however often it is retried. Give a `key` to extend that to your own retries."""
        in_ascii = quote(key, errors="surrogatepass") if key else new_key()
        return self._call("POST", path, {} if body is None else body, {"Idempotency-Key": in_ascii})

    def patch(self, path: str, body: object) -> Json:
        return self._call("PATCH", path, body)

    def put(self, path: str, body: object) -> Json:
        return self._call("PUT", path, body)

    def delete(self, path: str) -> Json:
        return self._call("DELETE", path)

    def put_file(self, path: str, data: bytes) -> Json:
        headers = self._headers() | {"Content-Type": "application/octet-stream"}
        return transport.exchange(self.url, "PUT", self._full(path), headers, data, self.timeout)

    def _call(self, method: str, path: str, body: object = None, extra: dict[str, str] | None = None) -> Json:
        headers, content = self._headers() | (extra or {}), None
        if body is not None:
            content, headers["Content-Type"] = transport.encode(body), "application/json"
            if len(content) > MAX_BODY:
                raise Problem("too_large", "A request's body is limited to 5 MB. Send it in parts.", 413)
        return transport.exchange(self.url, method, self._full(path), headers, content, self.timeout)

    def _headers(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self.token}"} | ({"Handoffs-Run": self.run} if self.run else {})

    def _full(self, path: str) -> str:
        return f"/api/v1{self.prefix}{path}"
