"""Tells a program's options from its other words, given those that take a value."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Sequence


def read_option(words: Sequence[str], at: int, valued: Collection[str]) -> tuple[list[tuple[str, str]], int]:
    """The names and values in the word at `at`, since `-fu` is two, and where the next word is."""
    word, following = words[at], words[at + 1] if at + 1 < len(words) else ""
    if word.startswith("--"):
        name, equals, value = word.partition("=")
        return ([(name, following)], at + 2) if name in valued and not equals else ([(name, value)], at + 1)
    found: list[tuple[str, str]] = []
    for place in range(1, len(word)):
        name = f"-{word[place]}"
        if name in valued:
            attached = word[place + 1 :]
            return [*found, (name, attached or following)], at + (1 if attached else 2)
        found.append((name, ""))
    return found, at + 1


def leading_options(words: Sequence[str], at: int, valued: Collection[str]) -> tuple[dict[str, str], int]:
    options: dict[str, str] = {}
    while at < len(words) and words[at].startswith("-"):
        if words[at] == "--":
            return options, at + 1
        found, at = read_option(words, at, valued)
        options.update(found)
    return options, at


class Arguments:
    """Options may come anywhere. `valued` lists those with a value, with spaces between."""

    def __init__(self, words: Sequence[str], valued: str = "") -> None:
        self.options: list[tuple[str, str]] = []
        self.operands: list[str] = []
        at, names = 0, frozenset(valued.split())
        while at < len(words):
            if words[at] == "--":
                self.operands += words[at + 1 :]
                break
            if words[at].startswith("-") and words[at] != "-":
                found, at = read_option(words, at, names)
                self.options += found
            else:
                self.operands.append(words[at])
                at += 1

    def values(self, names: str) -> list[str]:
        wanted = names.split()
        return [value for name, value in self.options if name in wanted]

    def has(self, names: str) -> bool:
        return bool(self.values(names))

    def last(self, names: str) -> str:
        return "".join(self.values(names)[-1:])


def quote(word: str) -> str:
    if word and all(char.isalnum() or char in "@%+=:,./-_" for char in word):
        return word
    return "'" + word.replace("'", "'\\''") + "'"
