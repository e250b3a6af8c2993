import secrets
import subprocess
import sys
from contextlib import closing, contextmanager

import pytest

from tests.cli.shell import Shell
from tests.support.server import running_server

# `handoffs token create` loads Django each time, which would take most of a test's time.
_MINT = """
import sys
from handoffs.config import commands
from handoffs.rules.access import Role
for project in map(str.strip, sys.stdin):
    agent = commands.create_token(Role.AGENT, "bot", project)
    print(agent, commands.create_token(Role.ADMIN, "ada", project), flush=True)
"""


@contextmanager
def _shells(server):
    """Gives a function that opens a shell, in a new project."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", _MINT], env=server.env, text=True, **pipes) as mint:

        def open_shell(scratch):
            print(f"project-{secrets.token_hex(4)}", file=mint.stdin, flush=True)
            return closing(Shell(scratch, server.url, *mint.stdout.readline().split()))

        yield open_shell


@pytest.fixture(scope="session")
def open_shell(server):
    with _shells(server) as opener:
        yield opener


@pytest.fixture
def shell(open_shell, tmp_path):
    with open_shell(tmp_path) as opened:
        yield opened


@pytest.fixture
def lone_shell(tmp_path):
    """With no server."""
    with closing(Shell(tmp_path)) as opened:
        yield opened


@pytest.fixture
def own_server(tmp_path_factory, tmp_path):
    """A server that the test may stop, and a shell on it."""
    with (
        running_server(tmp_path_factory.mktemp("own")) as server,
        _shells(server) as opener,
        opener(tmp_path) as opened,
    ):
        yield server, opened
