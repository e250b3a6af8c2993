"""Where the data lives. The server and the command line agree through this file."""

import os
import sys

# In the data folder: the address of the server that last ran on it.
ADDRESS_FILE = "server-url"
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
