"""A document on its way to the server: its address, its bytes and their limit."""

from __future__ import annotations

import os
import stat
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


def require_sendable(name: str, path: str | os.PathLike[str]) -> None:
    """Without reading the file, so that a list of them can be checked before any is sent."""
    try:
        seen = os.stat(path)
    except OSError as error:
        raise _unreadable(path, error.strerror) from None
    if stat.S_ISDIR(seen.st_mode):
        raise _unreadable(path, "It is a folder")
    require_within_limit(os.fspath(path), seen.st_size)
    source_path(name)


def read_source(path: str | os.PathLike[str]) -> bytes:
    try:
        with open(path, "rb") as file:
            # A pipe has no size to check beforehand.
            return file.read(MAX_SOURCE + 1)
    except OSError as error:
        raise _unreadable(path, error.strerror) from None


def _unreadable(path: str | os.PathLike[str], cause: str | None) -> Problem:
    return Problem("unreadable_file", f"{os.fspath(path)} cannot be read: {cause}.")
