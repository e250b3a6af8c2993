"""Recorded files: how their paths are written, and their digests."""

import hashlib
import os
import stat
import time
from functools import lru_cache

# A file's times are coarse, so one that is this young could change again without a trace in them.
_SETTLED_SECONDS = 2


def recorded_path(root: str, path: str) -> str:
    """Relative to the linked folder's root, so that it holds in another checkout. Absolute if it lies outside."""
    folder, name = os.path.split(path)
    full = os.path.join(os.path.realpath(folder), name)
    relative = os.path.relpath(full, os.path.realpath(root)).split(os.sep)
    return full if relative[0] == os.pardir else "/".join(relative)


def file_digest(path: str) -> str | None:
    """The SHA-256, or None if no regular file is there. Raises OSError for one that cannot be read."""
    try:
        seen = os.stat(path)
    except (FileNotFoundError, NotADirectoryError):
        return None
    if not stat.S_ISREG(seen.st_mode):
        return None
    if time.time() - seen.st_ctime < _SETTLED_SECONDS:
        return _sha256(path)
    return _remembered_sha256(path, (seen.st_ino, seen.st_size, seen.st_mtime_ns, seen.st_ctime_ns))


def _sha256(path: str) -> str:
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@lru_cache(maxsize=100_000)
def _remembered_sha256(path: str, version: tuple[int, ...]) -> str:
    """A terminal that waits for an approval reads each file once, not every second."""
    return _sha256(path)
