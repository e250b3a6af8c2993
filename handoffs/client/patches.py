"""The uncommitted changes as a patch that `git apply` restores, built in a scratch index and object store."""

import json
import os
import tempfile
from functools import partial
from pathlib import Path

from handoffs.client.folders import git_folder
from handoffs.client.git import HUGE_FILE, GitFailed, WorkTree, run_git
from handoffs.client.limits import MAX_PATCH

TOO_LARGE = "they are too large"


class NoPatch(Exception):
    """Its message completes "The uncommitted changes are not saved: ..."."""


def make_patch(tree: WorkTree) -> str:
    # A submodule, or another repository inside this one, keeps its own changes.
    paths = [path for path in tree.changed if not git_folder(os.path.join(tree.top, path))]
    if not paths:
        return ""
    sizes = {path: _size(os.path.join(tree.top, path)) for path in paths}
    if sum(sizes.values()) > HUGE_FILE or sum(sizes.get(path, 0) for path in tree.new) > MAX_PATCH:
        raise NoPatch(f"{TOO_LARGE} (the largest is {max(sizes, key=sizes.__getitem__)})")
    try:
        with tempfile.TemporaryDirectory(prefix="handoffs-") as scratch:
            patch = _diff(tree, paths, scratch)
    except (GitFailed, OSError) as error:
        raise NoPatch(str(error)) from None
    if len(patch) > MAX_PATCH:
        raise NoPatch(TOO_LARGE)
    return patch


def _size(path: str) -> int:
    return os.lstat(path).st_size if os.path.lexists(path) else 0


def _diff(tree: WorkTree, paths: list[str], scratch: str) -> str:
    objects = os.fsdecode(run_git(tree.top, "rev-parse", "--git-path", "objects")).rstrip("\n")
    os.mkdir(os.path.join(scratch, "objects"))
    git = partial(
        run_git,
        tree.top,
        *("-c", "core.splitIndex=false", "-c", "core.quotePath=true", "-c", "core.safecrlf=false"),
        GIT_INDEX_FILE=os.path.join(scratch, "index"),
        GIT_OBJECT_DIRECTORY=os.path.join(scratch, "objects"),
        # Quoted, since a colon would otherwise split it.
        GIT_ALTERNATE_OBJECT_DIRECTORIES=json.dumps(os.path.join(tree.top, objects), ensure_ascii=False),
    )
    git("read-tree", tree.commit or "--empty")
    base = tree.commit or git("write-tree").decode().strip()
    listed = os.fsencode("".join(f"{path}\0" for path in paths))
    git("update-index", "--add", "--remove", "--replace", "-z", "--stdin", stdin=listed)
    # The server keeps text. If a file is not UTF-8, git is told that every file is binary, and so encodes them.
    all_binary = Path(scratch, "attributes")
    all_binary.write_text("* -diff\n")
    for settings in ((), ("-c", f"core.attributesFile={all_binary}")):
        patch = git(*settings, "diff-index", "--cached", "--patch", "--binary", base, "--")
        text = patch.decode(errors="replace")
        if text.encode() == patch and "\0" not in text:
            return text
    raise NoPatch("a changed file is not UTF-8, and .gitattributes has git treat it as text")
