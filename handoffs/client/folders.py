"""Finds a repository from the file system alone, since running git costs more than most commands do."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator


def upwards(folder: str) -> Iterator[str]:
    yield folder
    while (parent := os.path.dirname(folder)) != folder:
        yield (folder := parent)


def git_folder(top: str) -> str | None:
    """Where git keeps the data of the work tree whose top level this is. None if it is no top level."""
    entry = os.path.join(top, ".git")
    folder = _pointed_at(entry, "gitdir: ") or entry
    return folder if os.path.exists(os.path.join(folder, "HEAD")) else None


def main_git_folder(own: str) -> str | None:
    """For a linked worktree's git folder, that of the repository which it was added to."""
    return _pointed_at(os.path.join(own, "commondir"))


def share_repository(top: str, other: str) -> bool:
    """Whether both are work trees of one repository."""
    one, two = (own and os.path.realpath(main_git_folder(own) or own) for own in map(git_folder, (top, other)))
    return bool(one) and one == two


def git_top(folder: str) -> str | None:
    return next(filter(git_folder, upwards(folder)), None)


def _pointed_at(pointer: str, label: str = "") -> str | None:
    try:
        with open(pointer, "rb") as file:
            target = os.fsdecode(file.read(8192)).rstrip("\r\n").removeprefix(label)
    except OSError:
        return None
    return os.path.join(os.path.dirname(pointer), target)
