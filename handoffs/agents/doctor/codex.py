"""Codex's own ways of doing nothing. It skips a hook that is not trusted, says nothing, and exits 0."""

import json
import os
import re
import shutil
import subprocess
import threading
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from handoffs.agents.connect.entries import Hook
from handoffs.agents.connect.launcher import NAME, runs_the_hook
from handoffs.agents.doctor.findings import Finding, fault, ok, warning
from handoffs.agents.doctor.settings import Settings, user_folder
from handoffs.client.folders import git_folder, main_git_folder

_PATIENCE_SECONDS = 15
_REVIEW = "Start `codex` here, and trust the hooks when it asks, or under /hooks."
_TRUST = "Start `codex` here, trust the folder, and then trust the hooks."


def examine(root: str, hooks: list[Hook]) -> Iterator[Finding]:
    own = user_folder("codex") / "config.toml"
    settings = Settings(own, Path(root, ".codex", "config.toml"))
    if settings.get("features", "hooks") is False:
        remedy = f"Remove `hooks = false` from [features] in {settings.where('features', 'hooks')}."
        yield fault("hooks_disabled", "All hooks are switched off.", remedy)
    else:
        yield from _trust(root, hooks, Settings(own))
    yield from _sandbox(root, settings)
    if shutil.which(NAME) and not _login_shell_finds_it():
        text = f"Codex runs the agent's commands in a login shell, whose PATH has no `{NAME}`. MCP tools still work."
        yield warning("not_in_login_shell", text, "Add its folder to PATH in your shell's profile.")


def _trust(root: str, hooks: list[Hook], own: Settings) -> Iterator[Finding]:
    asked = _ask_codex(root)
    listed = _from_config(root, hooks, own) if asked is None else asked["hooks"]
    ours = [hook for hook in listed if runs_the_hook(hook.get("command"), "codex")]
    if not ours:
        if asked and (errors := [*asked.get("errors", ()), *asked.get("warnings", ())]):
            yield fault("bad_settings", f"Codex loads no hooks: {errors[0]}", "Mend what it names.")
        else:
            yield fault("untrusted_folder", "The project is not trusted, so its hooks are skipped.", _TRUST)
        return
    if off := sum(not hook["enabled"] for hook in ours):
        yield fault("hooks_disabled", f"Hooks that are switched off: {off}.", "Switch them on under /hooks in Codex.")
    if untrusted := sum(hook["trustStatus"] in ("untrusted", "modified") for hook in ours):
        text = f"Hooks that are skipped, since they are not trusted or have changed: {untrusted} of {len(ours)}."
        yield fault("untrusted_hooks", text, _REVIEW)
    elif asked:
        yield ok("trusted", "The project and its hooks are trusted.")
    else:
        yield ok("trusted", "config.toml trusts the hooks. Codex could not be asked whether they have changed since.")


def _ask_codex(root: str) -> dict[str, Any] | None:
    """Only Codex knows how it hashes a hook. None if it is not there, or answers in another way."""
    messages = [
        {"id": 1, "method": "initialize", "params": {"clientInfo": {"name": NAME, "version": "1"}}},
        {"method": "initialized"},
        {"id": 2, "method": "hooks/list", "params": {"cwds": [root]}},
    ]
    pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    answers: list[dict[str, Any]] = []

    def converse(server: subprocess.Popen[bytes]) -> None:
        assert server.stdin
        assert server.stdout
        # Its input stays open until the answer has come, since it exits when that ends.
        with suppress(OSError, ValueError, LookupError, TypeError, AttributeError, StopIteration), server.stdin:
            server.stdin.write("".join(f"{json.dumps(message)}\n" for message in messages).encode())
            server.stdin.flush()
            answer = next(reply for reply in map(json.loads, server.stdout) if reply.get("id") == 2)["result"]["data"][
                0
            ]
            if all({"enabled", "trustStatus"} <= hook.keys() for hook in answer["hooks"]):
                answers.append(answer)

    with suppress(OSError):
        server = subprocess.Popen([shutil.which("codex") or "codex", "app-server"], cwd=root, **pipes)
        (talk := threading.Thread(target=converse, args=[server], daemon=True)).start()
        talk.join(_PATIENCE_SECONDS)
        try:
            server.wait(1)
        except subprocess.TimeoutExpired:
            server.terminate()
    return answers[0] if answers else None


def _from_config(root: str, hooks: list[Hook], own: Settings) -> Iterator[dict[str, Any]]:
    """What `hooks/list` would say. A worktree is trusted with the repository that it was added to."""
    main = main_git_folder(git) if (git := git_folder(root)) else None
    folders = [root, *([os.path.dirname(os.path.realpath(main))] if main else [])]
    if next(filter(None, (own.get("projects", folder, "trust_level") for folder in folders)), None) != "trusted":
        return
    for hook in hooks:
        event = re.sub("(?<!^)(?=[A-Z])", "_", hook.event).lower()
        keys = (f"{Path(folder, '.codex', 'hooks.json')}:{event}:{hook.group}:{hook.place}" for folder in folders)
        state = ("hooks", "state", next((key for key in keys if own.get("hooks", "state", key)), ""))
        trust = "trusted" if own.get(*state, "trusted_hash") else "untrusted"
        yield {"command": hook.command, "enabled": own.get(*state, "enabled") is not False, "trustStatus": trust}


def _sandbox(root: str, settings: Settings) -> Iterator[Finding]:
    mode = settings.get("sandbox_mode") or "workspace-write"
    opened = mode == "workspace-write" and settings.get("sandbox_workspace_write", "network_access")
    if mode == "danger-full-access" or opened:
        return
    opening = "set `sandbox_workspace_write.network_access = true` in config.toml, which opens the whole network."
    if Path(root, ".codex", "rules", f"{NAME}.rules").exists():
        text = "The sandbox has no loopback, so the agent cannot use `handoffs check` or `act`. Records do get through."
        yield warning("no_loopback", text, f"If it needs them, {opening}")
    else:
        text = "The sandbox has no loopback, so the agent's `handoffs` commands cannot reach the server."
        yield fault("no_loopback", text, f"Run `handoffs connect codex`, or {opening}")


def _login_shell_finds_it() -> bool:
    """True too if that cannot be found out."""
    if not (shell := os.environ.get("SHELL")):
        return True
    try:
        command = [shell, "-lc", f"command -v {NAME}"]
        return not subprocess.run(command, input=b"", capture_output=True, timeout=5, check=False).returncode
    except (OSError, subprocess.TimeoutExpired):
        return True
