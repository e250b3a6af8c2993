"""What Handoffs adds to a JSON settings file. Each entry can add itself, again and again, and take itself out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from handoffs.agents.connect.jsonc import Document, Path
from handoffs.agents.connect.launcher import NAME, executable_in, runs_the_hook


class Entry(Protocol):
    def add(self, document: Document) -> None: ...

    def remove(self, document: Document) -> None: ...


@dataclass(frozen=True)
class Hook:
    """One that a settings file holds."""

    event: str
    group: int
    place: int
    command: str
    narrowed: bool  # by a matcher, to some tools or some starts

    @property
    def path(self) -> Path:
        return ("hooks", self.event, self.group, "hooks", self.place)


def hooks_in(document: Document, program: str) -> Iterator[Hook]:
    """Those that run Handoffs."""
    for event, groups in document.get(("hooks",), dict).items():
        for number, group in enumerate(groups if isinstance(groups, list) else []):
            handlers = group.get("hooks") if isinstance(group, dict) else None
            for place, handler in enumerate(handlers if isinstance(handlers, list) else []):
                if isinstance(handler, dict) and runs_the_hook(handler.get("command"), program):
                    yield Hook(event, number, place, handler["command"], group.get("matcher") not in (None, "", "*"))


@dataclass(frozen=True)
class Hooks:
    program: str
    command: str
    timeouts: dict[str, int]  # by event

    def add(self, document: Document) -> None:
        kept: set[str] = set()
        for hook in reversed(list(hooks_in(document, self.program))):
            if hook.narrowed or hook.event in kept:
                _delete(document, hook)
                continue
            kept.add(hook.event)
            if executable_in(hook.command) and hook.command != self.command:
                document.put((*hook.path, "command"), self.command)
        for event, timeout in self.timeouts.items():
            if event not in kept:
                handler = {"type": "command", "command": self.command, "timeout": timeout}
                document.append(("hooks", event), {"hooks": [handler]})

    def remove(self, document: Document) -> None:
        for hook in reversed(list(hooks_in(document, self.program))):
            _delete(document, hook)


def _delete(document: Document, hook: Hook) -> None:
    alone = len(document.get(hook.path[:-1], list)) == 1
    document.delete(hook.path[:-2] if alone else hook.path)


@dataclass(frozen=True)
class Server:
    """An entry of this name that starts the server in another way is a person's, and stays."""

    settings: dict[str, Any]
    path = ("mcpServers", NAME)

    def add(self, document: Document) -> None:
        present = document.get(self.path, dict)
        if not present:
            document.put(self.path, self.settings)
        elif present.get("args") == self.settings["args"] and present.get("command") != self.settings["command"]:
            document.put((*self.path, "command"), self.settings["command"])

    def remove(self, document: Document) -> None:
        if document.get(self.path, dict).get("args") == self.settings["args"]:
            document.delete(self.path)


@dataclass(frozen=True)
class Listed:
    """Items of a list, such as the commands that need no asking."""

    path: Path
    items: Sequence[str]
    outdated: Sequence[str] = ()  # written when the command was somewhere else

    def add(self, document: Document) -> None:
        present = document.get(self.path, list)
        for item in self.items:
            if item not in present:
                document.append(self.path, item)
        self._delete(document, [item for item in self.outdated if item not in self.items])

    def remove(self, document: Document) -> None:
        self._delete(document, [*self.items, *self.outdated])

    def _delete(self, document: Document, items: list[str]) -> None:
        for index, item in reversed(list(enumerate(document.get(self.path, list)))):
            if item in items:
                document.delete((*self.path, index))
