"""Works out every change before it makes one, so that a file that cannot be read stops them all."""

import hashlib
import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from difflib import unified_diff
from pathlib import Path

from handoffs.agents.connect.entries import Hook, hooks_in
from handoffs.agents.connect.files import File
from handoffs.agents.connect.jsonc import Document
from handoffs.agents.connect.launcher import executable_in
from handoffs.agents.connect.programs import Program
from handoffs.client.errors import Problem
from handoffs.client.home import data_folder

_BOM = "\ufeff"


@dataclass(frozen=True)
class Change:
    file: File
    path: Path
    old: str | None
    new: str | None
    keeps_original: bool = False

    @property
    def verb(self) -> str:
        if self.old == self.new:
            return "unchanged"
        return "created" if self.old is None else "deleted" if self.new is None else "changed"

    @property
    def diff(self) -> list[str]:
        old, new = ((text or "").splitlines() for text in (self.old, self.new))
        return list(unified_diff(old, new, self.file.path, self.file.path, n=2, lineterm=""))


@contextmanager
def reading(path: Path) -> Iterator[str | None]:
    """The file's text, or None. Whatever is wrong with it, in the block too, becomes a Problem that names it."""
    try:
        if path.exists() and not path.is_file():
            raise ValueError("it is not a file")
        yield path.read_bytes().decode().removeprefix(_BOM) if path.exists() else None
    except (OSError, ValueError, RecursionError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        if isinstance(error, json.JSONDecodeError):
            cause = f"it is not valid JSON ({error.msg} on line {error.lineno})"
        raise Problem("bad_settings", f"{path} cannot be used: {cause}.") from None


def hooks_of(program: Program, path: Path) -> list[Hook]:
    with reading(path) as text:
        return list(hooks_in(Document(text, comments=program.comments), program.name)) if text and text.strip() else []


def plan(program: Program, root: str, executable: str, *, remove: bool = False) -> list[Change]:
    hooks = hooks_of(program, Path(root, program.hooks_file))
    former = next(filter(None, (executable_in(hook.command) for hook in hooks)), None)
    changes = []
    for file in program.files(executable, former):
        with reading(path := Path(root, file.path)) as old:
            if remove:
                changes.append(Change(file, path, old, _original_or(file.disconnected(old), path, old)))
            else:
                new = file.connected(old)
                changes.append(Change(file, path, old, new, not hooks and new != old != file.disconnected(new)))
    return changes


def apply(changes: list[Change], root: str) -> None:
    """All of them or, as far as the disk lets it, none."""
    done: list[Change] = []
    try:
        for change in changes:
            if change.new != change.old:
                _write(change.path, change.new, Path(root))
                done.append(change)
    except OSError as error:
        for undone in done:
            with suppress(OSError):
                _write(undone.path, undone.old, Path(root))
        raise Problem("unwritable_file", f"{change.path} cannot be written: {error.strerror}.") from None
    for change in done:
        with suppress(OSError):
            _original(change.path, change.old).unlink(missing_ok=True)
            if change.keeps_original and change.old is not None:
                Path(data_folder()).mkdir(mode=0o700, parents=True, exist_ok=True)
                (kept := _original(change.path, change.new)).parent.mkdir(mode=0o700, exist_ok=True)
                kept.write_bytes(change.old.encode())


def _original(path: Path, text: str | None) -> Path:
    """Taking our entries out cannot tell an empty list that was there from one that we made. For such a file a
    copy is kept, under a name that only the connected text leads to.
    """
    return Path(data_folder(), "connected", hashlib.sha256(ascii((str(path), text)).encode()).hexdigest())


def _original_or(stripped: str | None, path: Path, text: str | None) -> str | None:
    try:
        return _original(path, text).read_bytes().decode()
    except OSError:
        # A link is someone's arrangement, so it keeps a file to point at.
        return "{}\n" * (path.suffix == ".json") if stripped is None and text and path.is_symlink() else stripped


def _write(path: Path, text: str | None, root: Path) -> None:
    if text is None:
        path.unlink()
        with suppress(OSError):
            for folder in path.relative_to(root).parents[:-1]:
                (root / folder).rmdir()
        return
    target = Path(os.path.realpath(path))
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f"{target.name}.{os.urandom(4).hex()}")
    try:
        draft.touch()
        if target.exists():
            shutil.copymode(target, draft)
            text = _BOM * target.read_bytes().startswith(_BOM.encode()) + text
        draft.write_bytes(text.encode())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
