"""The three kinds of file that `connect` writes. A text of None is a file that does not exist.

Each raises ValueError for a text that it cannot change safely.
"""

import json
import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from handoffs.agents.connect.entries import Entry
from handoffs.agents.connect.jsonc import Document
from handoffs.agents.connect.launcher import NAME

MARK = "Written by `handoffs connect`. Delete this line to keep changes of your own."
_END = "End of what `handoffs connect` wrote."
_BLOCK = re.compile(rf"(?:\r?\n)?^# {re.escape(MARK)}\r?\n.*?^# {re.escape(_END)}(?:\r?\n)?", re.DOTALL | re.MULTILINE)


class File(Protocol):
    @property
    def path(self) -> str: ...

    @property
    def holds(self) -> str: ...

    def connected(self, text: str | None) -> str: ...

    def disconnected(self, text: str | None) -> str | None: ...


@dataclass(frozen=True)
class JsonSettings:
    path: str
    holds: str
    entries: Sequence[Entry]
    comments: bool = False

    def connected(self, text: str | None) -> str:
        document = Document(text if text and text.strip() else "{}\n", comments=self.comments)
        for entry in self.entries:
            entry.add(document)
        return document.text

    def disconnected(self, text: str | None) -> str | None:
        if not text or not text.strip():
            return text
        document = Document(text, comments=self.comments)
        for entry in self.entries:
            entry.remove(document)
        return None if document.text != text and document.text.strip() == "{}" else document.text


@dataclass(frozen=True)
class TomlServer:
    """The MCP server's table, between two comments. One that is not between them is a person's, and stays."""

    path: str
    settings: dict[str, Any]
    holds = "the MCP server"

    def connected(self, text: str | None) -> str:
        text = text or ""
        servers = tomllib.loads(text).get("mcp_servers", {})
        if not isinstance(servers, dict):
            raise ValueError("`mcp_servers` should be a table")
        old = _BLOCK.search(text)
        if NAME in servers and (not old or servers[NAME].get("command") == self.settings["command"]):
            return text
        rest = self.disconnected(text) or ""
        pairs = (f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in self.settings.items())
        lines = [*([""] if rest else []), f"# {MARK}", f"[mcp_servers.{NAME}]", *pairs, f"# {_END}", ""]
        new = rest + ("\r\n" if "\r\n" in rest else "\n").join(lines)
        try:
            tomllib.loads(new)
        except ValueError:
            raise ValueError("`mcp_servers` is an inline table. Write each server as [mcp_servers.NAME]") from None
        return new

    def disconnected(self, text: str | None) -> str | None:
        if not text or not (block := _BLOCK.search(text)):
            return text
        before, after = text[: block.start()], text[block.end() :]
        rest = before + ("\n" if before and after and not before.endswith("\n") else "") + after
        expected, left = tomllib.loads(text), tomllib.loads(rest)
        expected.get("mcp_servers", {}).pop(NAME, None)
        if {"mcp_servers": {}} | left != {"mcp_servers": {}} | expected:
            raise ValueError(f"other settings are mixed in with [mcp_servers.{NAME}]. Move them out of its comments")
        return rest or None


@dataclass(frozen=True)
class WholeFile:
    """One without the mark is a person's, and stays."""

    path: str
    holds: str
    text: str

    def connected(self, text: str | None) -> str:
        if text and (MARK not in text or text.replace("\r\n", "\n") == self.text):
            return text
        return self.text

    def disconnected(self, text: str | None) -> str | None:
        return None if text and MARK in text else text
