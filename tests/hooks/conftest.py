import pytest

from tests.cli.conftest import open_shell, own_server, shell  # noqa: F401
from tests.hooks.terminal import Terminal


@pytest.fixture
def terminal(request):
    """Opens an agent program's terminal in the shell's folder."""
    opened = []

    def open_terminal(program="claude", *, on=None, shown_as=(), **variables):
        opened.append(Terminal(on or request.getfixturevalue("shell"), program, variables, shown_as))
        return opened[-1]

    yield open_terminal
    for each in opened:
        each.kill()
