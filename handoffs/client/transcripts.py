"""Finds the transcripts that the agent programs keep for a folder, under this user's home."""

import hashlib
import heapq
import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path

_LONGEST_FOLDER_NAME = 200
_LONGEST_HEADER = 2_000_000
_MODIFIED = attrgetter("modified")


@dataclass(frozen=True)
class Found:
    path: Path
    program: str
    modified: float
    size: int


def transcripts_of(*folders: str) -> Iterator[Found]:
    """Of the conversations that were started in these folders, the latest first. Subagents' are passed over."""
    spellings = {spelling for folder in folders for spelling in (folder, os.path.realpath(folder))}
    by_folder = sorted([*_of_claude(spellings), *_of_gemini(spellings)], key=_MODIFIED, reverse=True)
    # Codex's must each be opened to tell the folder, so only as many as are asked for.
    return heapq.merge(by_folder, _of_codex(spellings), key=_MODIFIED, reverse=True)


def _home(program: str, variable: str) -> Path:
    return Path(os.environ.get(variable) or os.path.expanduser(f"~/.{program}"))


def _latest_first(program: str, folder: Path, pattern: str) -> list[Found]:
    found = []
    with suppress(OSError):
        for path in folder.glob(pattern):
            with suppress(OSError):
                seen = path.stat()
                found.append(Found(path, program, seen.st_mtime, seen.st_size))
    return sorted((one for one in found if one.size), key=_MODIFIED, reverse=True)


def _of_claude(folders: set[str]) -> Iterator[Found]:
    for folder in folders:
        name = re.sub("[^A-Za-z0-9]", "-", folder)
        # A long name is cut, and ends in a hash.
        name = name if len(name) <= _LONGEST_FOLDER_NAME else f"{name[:_LONGEST_FOLDER_NAME]}*"
        found = _latest_first("Claude Code", _home("claude", "CLAUDE_CONFIG_DIR") / "projects", f"{name}/*.jsonl")
        yield from [one for one in found if not one.path.name.startswith("agent-")]


def _of_gemini(folders: set[str]) -> Iterator[Found]:
    projects = Path(os.environ.get("GEMINI_CLI_HOME") or os.path.expanduser("~"), ".gemini", "tmp")
    names = {hashlib.sha256(os.fsencode(folder)).hexdigest() for folder in folders}
    for marker in _latest_first("", projects, "*/.project_root"):
        if _first_line(marker.path) in folders:
            names.add(marker.path.parent.name)
    for name in names:
        yield from _latest_first("Gemini CLI", projects / name / "chats", "session-*.json*")


def _of_codex(folders: set[str]) -> Iterator[Found]:
    for found in _latest_first("Codex", _home("codex", "CODEX_HOME") / "sessions", "*/*/*/rollout-*.jsonl"):
        with suppress(ValueError, LookupError, TypeError, RecursionError):
            session = json.loads(_first_line(found.path))["payload"]
            if session["cwd"] in folders and not isinstance(session.get("source"), dict):
                yield found


def _first_line(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return os.fsdecode(file.readline(_LONGEST_HEADER)).strip()
    except OSError:
        return ""
