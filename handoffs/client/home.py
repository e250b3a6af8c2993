"""Where the data lives. The server and the command line agree through this file."""

import os
import sys

# In the data folder: the address of the server that last ran on it.
ADDRESS_FILE = "server-url"
# There too while that server is one that needs no services, which a hook may start again.
EMBEDDED_FILE = "server-embedded"
# There too: that server's process, by id and start time.
PROCESS_FILE = "server-process"
DEFAULT_HOST, DEFAULT_PORT = "127.0.0.1", 8765
DEFAULT_URL = f"http://{DEFAULT_HOST}:{DEFAULT_PORT}"


def data_folder() -> str:
    if chosen := os.environ.get("HANDOFFS_HOME"):
        return os.path.abspath(os.path.expanduser(chosen))
    if sys.platform == "darwin":
        base = os.path.expanduser("~/Library/Application Support")
    elif sys.platform == "win32":
        base = os.environ.get("LOCALAPPDATA") or os.path.expanduser("~")
    else:
        base = os.environ.get("XDG_DATA_HOME") or os.path.expanduser("~/.local/share")
    return os.path.join(base, "handoffs")


def local_address() -> str:
    """Empty if no server has run on the data folder."""
    try:
        with open(os.path.join(data_folder(), ADDRESS_FILE), encoding="utf-8") as file:
            return file.read().strip()
    except OSError:
        return ""


def write_privately(path: str, content: str, *, durably: bool = False) -> None:
    """Whole or not at all, for its owner alone. `durably` outlasts a power cut, and costs a wait for the disk."""
    os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
    draft = f"{path}.{os.urandom(4).hex()}"
    with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w", encoding="utf-8") as file:
        file.write(content)
        if durably:
            file.flush()
            os.fsync(file.fileno())
    os.replace(draft, path)
