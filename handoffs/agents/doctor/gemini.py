"""Gemini CLI's own ways of doing nothing."""

import os
from collections.abc import Iterator
from pathlib import Path

from handoffs.agents.connect.entries import Hook
from handoffs.agents.doctor.findings import Finding, fault, ok, warning
from handoffs.agents.doctor.settings import Settings, user_folder


def examine(root: str, hooks: list[Hook]) -> Iterator[Finding]:
    own = user_folder("gemini") / "settings.json"
    settings = Settings(own, Path(root, ".gemini", "settings.json"))
    if _is_trusted(root, Settings(own)):
        yield ok("trusted", "The folder is trusted.")
    else:
        remedy = "Start `gemini` here and trust the folder, or set GEMINI_CLI_TRUST_WORKSPACE=true."
        yield fault("untrusted_folder", "The folder is not trusted, so its hooks are not loaded.", remedy)
    if settings.get("hooksConfig", "enabled") is False:
        remedy = f"Remove `hooksConfig.enabled` from {settings.where('hooksConfig', 'enabled')}."
        yield fault("hooks_disabled", "All hooks are switched off.", remedy)
    if path := next(filter(None, (settings.listing(hook.command, "hooksConfig", "disabled") for hook in hooks)), None):
        remedy = f"Remove it from `hooksConfig.disabled` in {path}."
        yield fault("hooks_disabled", "The hook command is switched off.", remedy)
    if str(os.environ.get("GEMINI_SANDBOX") or settings.get("tools", "sandbox")).lower() not in ("none", "false", "0"):
        text = "The program runs in a sandbox, whose hooks may find neither `handoffs` nor the server."
        yield fault("no_loopback", text, "Switch off `tools.sandbox`, and unset GEMINI_SANDBOX.")
    elif settings.get("security", "toolSandboxing") and not settings.get("tools", "sandboxNetworkAccess"):
        text = "The sandbox keeps `handoffs` commands from the server. Hooks and MCP tools run outside it."
        yield warning("no_loopback", text, "Have the agent use the MCP tools, or set `tools.sandboxNetworkAccess`.")


def _is_trusted(root: str, own: Settings) -> bool:
    """Of the rules that cover the folder, the longest decides."""
    if (said := os.environ.get("GEMINI_CLI_TRUST_WORKSPACE")) in ("true", "false"):
        return said == "true"
    if own.get("security", "folderTrust", "enabled") is False:
        return True
    path = os.environ.get("GEMINI_CLI_TRUSTED_FOLDERS_PATH") or user_folder("gemini") / "trustedFolders.json"
    rules = Settings(Path(path)).get()
    for rule in sorted(rules, key=len, reverse=True):
        covered = Path(rule).parent if rules[rule] == "TRUST_PARENT" else Path(rule)
        if Path(root).resolve().is_relative_to(covered.resolve()):
            return rules[rule] in ("TRUST_FOLDER", "TRUST_PARENT")
    return False
