"""Claude Code's own ways of doing nothing."""

import os
from collections.abc import Iterator
from pathlib import Path

from handoffs.agents.connect.entries import Hook
from handoffs.agents.connect.launcher import NAME
from handoffs.agents.doctor.findings import Finding, fault, warning
from handoffs.agents.doctor.settings import Settings, user_folder
from handoffs.client.folders import upwards


def examine(root: str, hooks: list[Hook]) -> Iterator[Finding]:
    project = Path(root, ".claude")
    settings = Settings(
        user_folder("claude") / "settings.json", project / "settings.json", project / "settings.local.json"
    )
    if settings.get("disableAllHooks"):
        remedy = f"Remove `disableAllHooks` from {settings.where('disableAllHooks')}."
        yield fault("hooks_disabled", "All hooks are switched off.", remedy)
    if path := settings.listing(NAME, "disabledMcpjsonServers"):
        remedy = f"Remove it from `disabledMcpjsonServers` in {path}."
        yield warning("mcp_disabled", "The MCP server is switched off.", remedy)
    if settings.get("sandbox", "enabled"):
        text = "The sandbox may keep `handoffs` commands from the server. Hooks and MCP tools run outside it."
        yield warning("no_loopback", text, "Have the agent use the MCP tools, or see `sandbox.excludedCommands`.")
    state = Settings(Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home(), ".claude.json"))
    if not any(state.get("projects", folder, "hasTrustDialogAccepted") for folder in upwards(root)):
        text = "The folder is not trusted yet, so `claude -p` runs the hooks but refuses the agent's records."
        yield warning("untrusted_folder", text, "Start `claude` here once, and trust the folder.")
