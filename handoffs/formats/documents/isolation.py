"""Reads a file in a process of its own, so that a hostile one cannot stall or exhaust the server."""

import json
import os
import signal
import subprocess
import sys
import threading

from handoffs.formats.documents.document import Document
from handoffs.formats.documents.limits import MAX_MEMORY_BYTES, MAX_READERS, MAX_SECONDS, too_large
from handoffs.formats.errors import UnreadableFile

_readers = threading.BoundedSemaphore(MAX_READERS)
# What Python needs to start. The server's secrets stay behind.
_INHERITED = ("LD_LIBRARY_PATH", "PYTHONHOME", "SYSTEMROOT")


def read_in_child(name: str, data: bytes, seconds: float = MAX_SECONDS, memory: int = MAX_MEMORY_BYTES) -> Document:
    if not _readers.acquire(timeout=seconds):
        raise UnreadableFile("Other files are still being read. Add this one again in a minute.")
    try:
        child = subprocess.run(
            [sys.executable, "-P", "-m", "handoffs.formats.documents.child"],
            input=json.dumps([name, seconds, memory]).encode() + b"\n" + data,
            capture_output=True,
            env={key: os.environ[key] for key in _INHERITED if key in os.environ}
            | {"PYTHONPATH": os.pathsep.join(sys.path)},
            timeout=seconds,
        )
    except subprocess.TimeoutExpired:
        raise too_large(f"takes more than {seconds:g} seconds to read") from None
    finally:
        _readers.release()
    if child.returncode < 0:
        raise too_large(f"is so large or intricate that its reader stopped ({signal.strsignal(-child.returncode)})")
    if child.returncode:
        raise RuntimeError(f"The document reader did not start: {child.stderr.decode(errors='replace')[-2000:]}")
    reply = json.loads(child.stdout)
    if "refusal" in reply:
        raise UnreadableFile(reply["refusal"])
    return Document(reply["format"], reply["text"], [(at, label) for at, label in reply["places"]], reply["unread"])
