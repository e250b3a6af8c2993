"""Where the data lives. The server and the command line agree through this file."""

import os
import sys

# In the data folder: the address of the server that last ran on it.
ADDRESS_FILE = "server-url"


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
