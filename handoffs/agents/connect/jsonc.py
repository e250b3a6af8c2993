"""Edits JSON, with or without comments, and leaves every other character where it was."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

Path = tuple[str | int, ...]

_STRING = r'"(?:[^"\\]|\\.)*"'
_COMMENT = r"//[^\r\n]*|/\*.*?\*/"
_TOKEN = re.compile(rf"{_STRING}|(?P<comment>{_COMMENT})|[\[\]{{}},:]|[^\s\[\]{{}},:\"/]+", re.DOTALL)
_SPACE = " \t\r\n"


def loads(text: str, *, comments: bool) -> Any:
    """Comments are blanked, so that an error names the right line."""

    def blanked(token: re.Match[str]) -> str:
        return re.sub(r"[^\n]", " ", token[0]) if token["comment"] else token[0]

    return json.loads(_TOKEN.sub(blanked, text) if comments else text)


@dataclass
class _Node:
    lead: int  # where its key starts, if it has one
    start: int
    end: int
    key: str | int = ""
    comma: int | None = None  # the one after it
    children: list["_Node"] = field(default_factory=list)


def _parse(first: re.Match[str], tokens: Iterator[re.Match[str]]) -> _Node:
    node = _Node(first.start(), first.start(), first.end())
    while first[0] in ("{", "["):
        token = next(tokens)
        if token[0] in ("}", "]"):
            node.end = token.end()
            break
        if token[0] == ",":
            node.children[-1].comma = token.start()
            continue
        if first[0] == "{":
            next(tokens)  # the colon
            child = _parse(next(tokens), tokens)
            child.key, child.lead = json.loads(token[0]), token.start()
        else:
            child = _parse(token, tokens)
            child.key = len(node.children)
        node.children.append(child)
    return node


class Document:
    """A JSON object. Raises ValueError if the text is none, or if a path leads through the wrong kind of value."""

    def __init__(self, text: str, *, comments: bool = False) -> None:
        self.text, self._comments = text, comments
        self._newline = "\r\n" if "\r\n" in text else "\n"
        self._unit = found[1] if (found := re.search(r'^([ \t]+)"', text, re.MULTILINE)) else "  "
        self.get((), dict)

    def get(self, path: Path, kind: type[dict[str, Any]] | type[list[Any]]) -> Any:
        """The object or list at that path, which is empty if there is none."""
        value = loads(self.text, comments=self._comments)
        for depth, key in enumerate(path):
            _require(value, list if isinstance(key, int) else dict, path[:depth])
            if isinstance(key, str) and key not in value:
                return kind()
            value = value[key]
        _require(value, kind, path)
        return value

    def put(self, path: Path, value: object) -> None:
        """Makes the objects that lead to it. An index one past the end of a list adds to it."""
        if node := self._find(path):
            self._splice(node.start, node.end, json.dumps(value, ensure_ascii=False))
        elif parent := self._find(path[:-1]):
            self._insert(parent, path[-1], value)
        else:
            self.put(path[:-1], [value] if isinstance(path[-1], int) else {path[-1]: value})

    def append(self, path: Path, value: object) -> None:
        self.put((*path, len(self.get(path, list))), value)

    def delete(self, path: Path) -> None:
        """Also each object or list that this leaves with nothing in it, not even a comment."""
        node, parent = self._find(path), self._find(path[:-1])
        assert node is not None
        assert parent is not None
        if not (self.text[parent.start + 1 : node.lead] + self.text[node.end : parent.end - 1]).strip():
            self._splice(parent.start + 1, parent.end - 1, "")
            if path[:-1]:
                self.delete(path[:-1])
            return
        if node.comma is not None:
            self._splice(node.comma, node.comma + 1, "")
        # What follows on its line must not move up into a comment.
        ends_line = self.text[node.end :].lstrip(" \t").startswith(("\r", "\n"))
        start = len(self.text[: node.lead].rstrip(_SPACE))
        self._splice(start if ends_line or "\n" not in self.text[start : node.lead] else node.lead, node.end, "")
        if node.comma is None and len(parent.children) > 1 and (comma := parent.children[-2].comma):
            self._splice(comma, comma + 1, "")

    def _find(self, path: Path) -> _Node | None:
        tokens = (token for token in _TOKEN.finditer(self.text) if not token["comment"])
        node: _Node | None = _parse(next(tokens), tokens)
        for key in path:
            # Of two members with one name, the last counts.
            node = next((child for child in reversed(node.children) if child.key == key), None) if node else None
        return node

    def _insert(self, parent: _Node, key: str | int, value: object) -> None:
        label = f"{json.dumps(key)}: " if isinstance(key, str) else ""
        at = len(self.text[: parent.end - 1].rstrip(_SPACE))
        last = parent.children[-1] if parent.children else None
        if last and "\n" not in self.text[parent.start : parent.end]:
            self._splice(at, at, f" {label}{json.dumps(value, ensure_ascii=False)}")
        else:
            outer = self._margin(parent.start)
            margin = self._margin(last.lead) if last else outer + self._unit
            lines = f"\n{label}{json.dumps(value, ensure_ascii=False, indent=self._unit)}"
            closing = "" if last or "\n" in self.text[at : parent.end] else self._newline + outer
            self._splice(at, at, lines.replace("\n", self._newline + margin) + closing)
        if last:
            self._splice(last.end, last.end, ",")

    def _margin(self, at: int) -> str:
        line = self.text[self.text.rfind("\n", 0, at) + 1 : at]
        return line[: len(line) - len(line.lstrip(" \t"))]

    def _splice(self, start: int, end: int, new: str) -> None:
        self.text = self.text[:start] + new + self.text[end:]


def _require(value: object, kind: type, path: Path) -> None:
    if not isinstance(value, kind):
        name = f"`{'.'.join(map(str, path))}`" if path else "the whole"
        raise ValueError(f"{name} should be {'a list' if kind is list else 'an object'}")
