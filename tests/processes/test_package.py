"""Installed as a user would install it, far from the checkout."""

import os
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from handoffs.config.demo import export, story
from tests.processes.wire import Visitor
from tests.support import services
from tests.support.server import Server

CHECKOUT = Path(__file__).parents[2]
MEDIA_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


def run(*command, cwd):
    # Without git's variables, which a hook that runs these tests would aim at the checkout's own repository.
    env = {name: value for name, value in os.environ.items() if not name.startswith(("GIT_", "PYTHONPATH"))}
    env["PIP_CONSTRAINT"] = (CHECKOUT / "constraints.txt").as_uri()
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stdout + done.stderr


def built_wheel(folder):
    """By way of the source distribution, which must therefore be whole too."""
    run(sys.executable, "-m", "build", "--outdir", folder, CHECKOUT, cwd=folder)
    (wheel,) = folder.glob("*.whl")
    return wheel


def git_url(folder):
    """A repository of its own, which holds the changes that are not yet committed too."""
    git = [services.program("git"), f"--git-dir={folder / '.git'}"]
    run(git[0], "init", cwd=folder)
    run(*git, "--work-tree=.", "add", ".", cwd=CHECKOUT)
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    run(*git, *author, "commit", "--no-verify", "--message=The checkout", cwd=folder)
    return f"git+{folder.as_uri()}"


@pytest.mark.parametrize("source", [built_wheel, git_url])
def test_the_demo_runs_from_a_clean_install(source, tmp_path, tmp_path_factory):
    programs = tmp_path / "venv" / "bin"
    run(sys.executable, "-m", "venv", "venv", cwd=tmp_path)
    run(programs / "pip", "install", "--no-compile", source(tmp_path_factory.mktemp("source")), cwd=tmp_path)

    with closing(Server(tmp_path, executable=programs / "handoffs")) as server:
        visitor = Visitor().follow_signin_link(server.serve("--demo"))

        assert export.TITLE in visitor.html
        assert story.TITLE in visitor.html
        assets = visitor.assets()
        assert assets == {path: MEDIA_TYPES[Path(path).suffix] for path in assets}
        assert {"text/css", "text/javascript"} <= set(assets.values())
