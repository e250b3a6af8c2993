from functools import cache

import pytest

from handoffs.writes import sources
from tests.support.pages import Visitor

_read_once = cache(sources.read_document)


@pytest.fixture(autouse=True)
def each_document_is_read_once(monkeypatch):
    """Many tests upload the same PDF, and each reading starts a process."""
    monkeypatch.setattr(sources, "read_document", _read_once)


@pytest.fixture
def rita(cast):
    return Visitor("rita")


@pytest.fixture
def bea(cast):
    return Visitor("bea")


@pytest.fixture
def ada(cast):
    return Visitor("ada")


@pytest.fixture
def stalled(cast):
    """Handoff 1 waits for review, and its next check rests on a hypothesis that a check contradicts."""
    task = cast.new_task(constraints=["Keep the columns."], forbid=["db.write"])
    task.agent.add("hypothesis", "The library broke it.")
    task.agent.add("check", "Tried 2.4.", command="pytest", exit_code=1, output="<b>0 rows</b>", hypothesis="H1")
    task.agent.add("next_check", "Try 2.3.", depends_on=["H1"])
    task.agent.post("/handoffs", {"reason": "Out of ideas."})
    return task
