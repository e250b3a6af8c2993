import os

import pytest

from handoffs.agents.mcp.answering import answer
from handoffs.agents.mcp.call import Memory
from tests.cli.conftest import open_shell, shell  # noqa: F401
from tests.hooks.conftest import terminal  # noqa: F401


class Tools:
    """One MCP server's tools, called in this process to save starting the SDK."""

    def __init__(self):
        self.memory = Memory()

    def __call__(self, name, **arguments):
        text, is_error = answer(self.memory, name, arguments)
        assert not is_error, text
        return text

    def refused(self, name, **arguments):
        text, is_error = answer(self.memory, name, arguments)
        assert is_error, text
        return text


@pytest.fixture
def tools(shell, monkeypatch):  # noqa: F811
    monkeypatch.setattr(os, "environ", dict(shell.env))
    monkeypatch.chdir(shell.folder)
    return Tools()
