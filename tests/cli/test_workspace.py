"""The git state and the patch, on real repositories."""

import os
import random

import pytest

from handoffs.client import limits
from handoffs.client.git import HUGE_FILE
from handoffs.client.workspace import read_workspace
from handoffs.writes.schemas.workspaces import WorkspaceInput

ODD_NAMES = ["with space", "new\nline", "-dash", "ü", 'quo"te', "*", " "]


@pytest.fixture
def shell(lone_shell, monkeypatch):
    for name, value in lone_shell.env.items():
        monkeypatch.setenv(name, value)
    return lone_shell


def state(folder, **options):
    return read_workspace(str(folder), None, warn=pytest.fail, **options)


def files_in(folder):
    return {
        path.relative_to(folder): os.readlink(path) if path.is_symlink() else (path.read_bytes(), path.stat().st_mode)
        for path in folder.rglob("*")
        if ".git" not in path.parts and (path.is_symlink() or path.is_file())
    }


def restored(shell, patch):
    copy = shell.scratch / "copy"
    shell.git("clone", "-q", str(shell.folder), str(copy))
    shell.git("apply", stdin=patch.encode(), cwd=copy)
    return copy


@pytest.mark.parametrize("text", [b"plain\n", b"caf\xe9\n", b"crlf\r\n", b"x" * 9000 + b"\0"], ids=range(4))
def test_the_patch_restores_every_kind_of_change_and_git_is_left_as_it_was(shell, text):
    shell.commit(edited="1\n", staged="1\n", deleted="1\n", moved="1\n", script="1\n", now_folder="1\n")
    shell.git("config", "diff.noprefix", "true")
    shell.write("edited", text)
    shell.write("staged", "2\n")
    shell.git("add", "staged")
    shell.git("mv", "moved", "moved-here")
    (shell.folder / "deleted").unlink()
    (shell.folder / "now_folder").unlink()
    (shell.folder / "script").chmod(0o755)
    (shell.folder / "link").symlink_to("nowhere")
    for name in [*ODD_NAMES, "now_folder/inside", os.fsdecode(b"latin-\xe9")]:
        shell.write(name, "new")
    shell.write("empty", "")
    shell.write("binary", bytes(range(256)))
    before = {path: path.read_bytes() for path in (shell.folder / ".git").rglob("*") if path.is_file()}

    saved = state(shell.folder, with_patch=True)

    assert {path: path.read_bytes() for path in (shell.folder / ".git").rglob("*") if path.is_file()} == before
    copy = restored(shell, saved.pop("patch"))
    assert (files_in(copy), state(copy)) == (files_in(shell.folder), saved)


def test_the_digest_follows_content_and_nothing_else(shell):
    shell.commit(a="1\n", __gitignore="*.log\n")
    assert state(shell.folder)["digest"] == ""
    shell.write("new", "1")
    first = state(shell.folder)
    for cache in ("pkg/__pycache__/a.pyc", ".pytest_cache/v/x", "run.log"):
        shell.write(cache, "left behind")
    shell.git("add", "new")
    assert state(shell.folder) == first
    shell.write("new", "2")
    assert state(shell.folder)["digest"] not in ("", first["digest"])


def test_a_repository_with_no_commit(shell):
    shell.git("init", "-q", "-b", "main")
    shell.write("a", "1\n")
    saved = state(shell.folder, with_patch=True)
    assert (saved["commit"], saved["branch"], saved["changed"]) == (None, "main", ["a"])
    assert files_in(restored(shell, saved["patch"])) == files_in(shell.folder)


def test_a_detached_worktree_and_a_repository_inside(shell):
    commit, tree = shell.commit(a="1\n"), shell.scratch / "tr:ee"
    shell.git("worktree", "add", "-q", "--detach", str(tree))
    shell.git("init", "-q", str(tree / "inner"))
    (tree / "a").write_text("2\n")
    saved = state(tree, with_patch=True)
    assert (saved["commit"], saved["branch"], saved["changed"]) == (commit, None, ["a", "inner"])
    assert (restored(shell, saved["patch"]) / "a").read_text() == "2\n"
    (tree / "inner" / "b").write_text("1")
    assert state(tree)["digest"] != saved["digest"]


def test_outside_git_and_without_git(shell, monkeypatch):
    assert state(shell.folder, with_patch=True) == {"files": {}}
    shell.commit(a="1\n")
    monkeypatch.setenv("PATH", str(shell.scratch))
    warnings = []
    assert read_workspace(str(shell.folder), None, warn=warnings.append) == {"files": {}}
    assert warnings == ["The git state is not recorded: git cannot be run: No such file or directory."]


@pytest.mark.parametrize(
    ("content", "size", "why"),
    [
        (b"", 1000 * HUGE_FILE, "they are too large (the largest is big)"),
        (random.Random(0).randbytes(1_900_000), 1_900_000, "they are too large"),
        (b"\x01\x01\n" * 450_000, 1_350_000, "they are too large"),
    ],
    ids=["huge", "once encoded", "once in JSON"],
)
def test_a_patch_past_the_limits_is_left_out(shell, content, size, why):
    shell.commit(a="1\n")
    os.truncate(shell.write("big", content), size)
    warnings = []
    assert read_workspace(str(shell.folder), None, warn=warnings.append, with_patch=True) == state(shell.folder)
    assert warnings == [f"The uncommitted changes are not saved: {why}. Commit them to keep them."]


def test_the_server_takes_odd_names_and_any_number_of_them(shell):
    shell.commit(a="1\n")
    for name in [*ODD_NAMES, "/".join(["d" * 200] * 6), *(f"many/{n}" for n in range(limits.MAX_CHANGED))]:
        shell.write(name, "")
    assert len(WorkspaceInput(**state(shell.folder, with_patch=True)).changed) == limits.MAX_CHANGED
