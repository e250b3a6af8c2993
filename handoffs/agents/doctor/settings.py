"""Reads the agent programs' own settings."""

import os
import tomllib
from pathlib import Path
from typing import Any

from handoffs.agents.connect.changes import reading
from handoffs.agents.connect.jsonc import Document


def user_folder(program: str) -> Path:
    if program == "gemini":
        return Path(os.environ.get("GEMINI_CLI_HOME") or Path.home(), ".gemini")
    moved = os.environ.get("CODEX_HOME" if program == "codex" else "CLAUDE_CONFIG_DIR")
    return Path(moved) if moved else Path.home() / f".{program}"


class Settings:
    """Of several files, where a later one overrides an earlier. A file that does not exist sets nothing."""

    def __init__(self, *paths: Path) -> None:
        self._layers = [(path, _load(path)) for path in reversed(paths)]

    def get(self, *keys: str) -> Any:
        return self._find(keys)[1]

    def where(self, *keys: str) -> Path | None:
        return self._find(keys)[0]

    def listing(self, item: str, *keys: str) -> Path | None:
        """Lists add up, so this is any file whose list holds the item."""
        lists = ((path, _dig(layer, keys)) for path, layer in self._layers)
        return next((path for path, items in lists if isinstance(items, list) and item in items), None)

    def _find(self, keys: tuple[str, ...]) -> tuple[Path | None, Any]:
        values = ((path, _dig(layer, keys)) for path, layer in self._layers)
        return next(((path, value) for path, value in values if value is not None), (None, None))


def _dig(value: Any, keys: tuple[str, ...]) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _load(path: Path) -> Any:
    with reading(path) as text:
        if not text or not text.strip():
            return {}
        return tomllib.loads(text) if path.suffix == ".toml" else Document(text, comments=True).get((), dict)
