"""`handoffs start -- claude`: an agent program whose hooks brief it, so that it keeps the keyboard."""

import os
import subprocess
import sys

from handoffs.agents.hooks.events import PROGRAMS
from handoffs.client import conversations

_SETTINGS = {"claude": ("settings.json", "settings.local.json"), "codex": ("hooks.json",), "gemini": ("settings.json",)}
_HEADLESS = {"claude": {"-p", "--print"}, "codex": {"exec", "e"}, "gemini": {"-p", "--prompt"}}


def is_interactive_agent(root: str, command: list[str]) -> bool:
    program = os.path.basename(command[0])
    if program not in PROGRAMS or _HEADLESS[program] & set(command) or not (sys.stdin and sys.stdin.isatty()):
        return False
    folders = {root, os.getcwd(), os.path.expanduser("~")}
    paths = (os.path.join(folder, f".{program}", name) for folder in folders for name in _SETTINGS[program])
    return any(_holds(path, f"hook {program}") for path in paths)


def in_own_process(command: list[str]) -> list[str]:
    """Codex's background process would run the hooks with another terminal's variables. Older versions have none."""
    if os.path.basename(command[0]) != "codex" or {"--no-daemon", "--remote"} & set(command):
        return command
    try:
        usage = subprocess.run([command[0], "--help"], input=b"", capture_output=True, timeout=30).stdout
    except (OSError, subprocess.TimeoutExpired):
        return command
    return [command[0], "--no-daemon", *command[1:]] if b"--no-daemon" in usage else command


def _holds(path: str, words: str) -> bool:
    try:
        with open(path, encoding="utf-8", errors="replace") as file:
            return words in file.read()
    except OSError:
        return False


def later_runs(run: str) -> set[str]:
    """Those that the program's hooks began after a clear."""
    own = (one for one in conversations.every() if one.launched_with.get("RUN") == run)
    return {one.run for one in own if one.task == one.launched_with["TASK"]} - {run, ""}
