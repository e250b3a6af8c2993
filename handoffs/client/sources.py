"""A document on its way to the server: its address, its bytes and their limit."""

from __future__ import annotations

import os
from urllib.parse import quote

from handoffs.client.errors import Problem
from handoffs.client.limits import MAX_SOURCE


def source_path(name: str) -> str:
    if not name.strip():
        raise Problem("invalid", "Give the document's name.", 422)
    try:
        return f"/sources/{quote(name, safe='')}"
    except UnicodeEncodeError:
        raise Problem("invalid", f"The name {name} is not UTF-8. Give the document another.", 422) from None


def require_within_limit(name: str, size: int) -> None:
    if size > MAX_SOURCE:
        detail = f"{name} is over {MAX_SOURCE // 1_000_000} MB, the limit for a document. Split it, or shrink it."
        raise Problem("too_large", detail, 413)


def read_source(path: str | os.PathLike[str]) -> bytes:
    try:
        with open(path, "rb") as file:
            require_within_limit(os.fspath(path), os.fstat(file.fileno()).st_size)
            # A pipe has no size.
            return file.read(MAX_SOURCE + 1)
    except OSError as error:
        raise Problem("unreadable_file", f"{os.fspath(path)} cannot be read: {error.strerror}.") from None
