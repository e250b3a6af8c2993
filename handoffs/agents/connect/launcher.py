"""How a program's settings name the `handoffs` command."""

import os
import re
import shlex
import shutil
import sys
import sysconfig
from importlib.util import find_spec

from handoffs.client.errors import Problem

NAME = "handoffs"
GET_MCP = "In the checkout that Handoffs was installed from, run `pip install '.[mcp]'`."
_WRITTEN_HERE = re.compile(r"(?:command -v (.+) >/dev/null \|\| exit 0; exec \1|(\S*handoffs(?:\.exe)?)) hook \w+")


def executable() -> str:
    """The bare name holds on a teammate's machine too."""
    if shutil.which(NAME):
        return NAME
    folders = [os.path.dirname(os.path.abspath(sys.argv[0])), sysconfig.get_path("scripts")]
    if found := shutil.which(NAME, path=os.pathsep.join(folders)):
        return found.replace(os.sep, "/")
    raise Problem(
        "not_installed", "The `handoffs` command is not installed, so no hook could run it. Install it first."
    )


def has_mcp() -> bool:
    return find_spec("mcp") is not None


def hook_command(executable: str, program: str) -> str:
    """Does nothing where Handoffs is not installed. A command that is not found would block all of Gemini's tools."""
    word = shlex.quote(executable)
    if sys.platform == "win32":
        return f"{word} hook {program}"
    return f"command -v {word} >/dev/null || exit 0; exec {word} hook {program}"


def runs_the_hook(command: object, program: str) -> bool:
    """However it is started, as in `uv run handoffs hook claude`."""
    return isinstance(command, str) and bool(re.search(rf"\bhandoffs(\.exe)?['\"]? hook {program}\b", command))


def executable_in(command: str) -> str | None:
    """None for a hook command in a person's own wording."""
    found = _WRITTEN_HERE.fullmatch(command)
    try:
        return shlex.split(found[1] or found[2])[0] if found else None
    except ValueError:
        return None
