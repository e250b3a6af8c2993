from __future__ import annotations

from handoffs.rules.shell import Command
from handoffs.rules.shell.options import quote

# The verbs that `handoffs connect` offers to allow.
EVERYDAY = ("git.push", "pr.create", "http.local")

_INTERPRETERS = ("python", "node", "tsx", "ts-node", "ruby", "perl", "php")
_LONGEST_TARGET = 200
_LONGEST_CHECK = 1000


class Effect:
    """One deed. What follows `wrapped` is for `outcome_of`."""

    def __init__(
        self, verb: str, target: str | None = None, check: str | None = None, *, harmless_twice: bool = False
    ) -> None:
        self.verb = verb
        # Only where a different one surely means a different deed, which a variable cannot show.
        self.target = target if target and is_literal(target) and len(target) <= _LONGEST_TARGET else None
        self.check = check
        self.harmless_twice = harmless_twice
        self.wrapped = False
        self.program = ""
        self.decides = self.alone = False
        self.ends_line = False  # nothing runs after it, and its errors are in the output
        self.times: int | None = 1  # how many commands of the line do it; None in a loop
        self.sole_voice = True  # no other command of the line prints this program's messages
        self.success = ""  # the project's word for what its own command prints

    def __repr__(self) -> str:
        return f"Effect({self.verb!r}, {self.target!r}, {self.check!r})"


class Rule:
    """A project's own entry in the table, for a command's `words` or for a pattern of MCP tools."""

    def __init__(
        self,
        verb: str,
        *,
        words: tuple[str, ...] = (),
        tool: str = "",
        check: str | None = None,
        success: str = "",
        harmless_twice: bool = False,
    ) -> None:
        self.verb, self.words, self.tool = verb, words, tool
        self.check, self.success, self.harmless_twice = check, success, harmless_twice

    def effect(self) -> Effect:
        effect = Effect(self.verb, None, self.check, harmless_twice=self.harmless_twice)
        effect.success = self.success
        return effect


def is_literal(word: str) -> bool:
    return not any(mark in word for mark in "$`{*")


def script_of(command: Command) -> str:
    """The name of the file that an interpreter is given, or else the program's."""
    interpreted = command.words[0].rstrip("0123456789.") in _INTERPRETERS and len(command.words) > 1
    return command.words[interpreted].rpartition("/")[2]


def check_beside(command: Command, *checks: list[str]) -> str | None:
    """Read-only commands as one line, to be run where the command ran. None if only its shell knew where or what."""
    words = [word for check in checks for word in check]
    if command.host or not all(map(is_literal, [command.folder, *words])):
        return None
    moves = [f"cd {_path(command.folder)}"] if command.folder else []
    line = " && ".join([*moves, *(" ".join(map(_path, check)) for check in checks)])
    return line if len(line) <= _LONGEST_CHECK else None


def _path(word: str) -> str:
    return "~/" + quote(word[2:] or ".") if word == "~" or word.startswith("~/") else quote(word)
