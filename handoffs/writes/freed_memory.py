"""glibc keeps what a thread frees for that thread alone, so a long import would leave its mark in each of them."""

import ctypes
import sys

from django.db import connection

_trim = getattr(ctypes.CDLL(None), "malloc_trim", None) if sys.platform == "linux" else None


def give_back() -> None:
    if connection.vendor == "sqlite":
        # Each thread has a cache of pages too.
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA shrink_memory")
    if _trim:
        _trim(0)
