"""Holds a command's words against an entry of a table."""

from __future__ import annotations

from itertools import pairwise

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

_REHEARSALS = ("--help", "-help", "-h", "--dry-run", "--dryrun", "--what-if")
_TAKE_TEXT = ("-m", "--message", "-t", "--title", "-b", "--body", "--notes", "--description")


def only_rehearses(words: Sequence[str], also: str = "") -> bool:
    """Asks for help or for a dry run. `also` lists the program's own options for that."""
    names = {*_REHEARSALS, *also.split()}
    for before, word in pairwise(words):
        name, _, value = word.partition("=")
        if name in names and value not in ("false", "none") and before not in _TAKE_TEXT:
            return True
    return False


def subcommand_end(words: Sequence[str], subcommand: Sequence[str]) -> int | None:
    """Where the words go on after the subcommand. One that follows an option may be that option's value."""
    at = 1
    for wanted in subcommand:
        while at < len(words) and words[at] != wanted:
            may_be_value = words[at - 1].startswith("-") and "=" not in words[at - 1]
            if not (words[at].startswith(("-", "+")) or may_be_value):
                return None
            at += 1
        if at == len(words):
            return None
        at += 1
    return at


def follows(words: Sequence[str], pattern: Sequence[str]) -> bool:
    """The same program, with the pattern's other words among its own and in that order."""
    if not fits(words[0], pattern[0]):
        return False
    rest = iter(words[1:])
    return all(any(fits(word, wanted) for word in rest) for wanted in pattern[1:]) and not only_rehearses(words)


def fits(word: str, pattern: str) -> bool:
    if "*" not in pattern:
        return word.removeprefix("./") == pattern.removeprefix("./")
    from fnmatch import fnmatchcase

    return fnmatchcase(word, pattern)
