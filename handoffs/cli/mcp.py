"""`handoffs mcp`."""

import shlex
import sys
from importlib.util import find_spec

from handoffs.cli.parsing import CommandLine
from handoffs.client import Problem


def mcp(line: CommandLine) -> None:
    line.parse()
    # Version 1 of the SDK has no `mcp_types`.
    if not (find_spec("mcp") and find_spec("mcp_types")):
        install = shlex.join([sys.executable, "-m", "pip", "install", "mcp>=2.4.1,<3"])
        raise Problem("no_mcp", f"This needs the MCP SDK, which is the extra `mcp`. Install it with `{install}`.")
    from handoffs.agents.mcp.server import serve

    serve()
