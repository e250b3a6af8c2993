import pytest

from handoffs.writes import couriers
from tests.support.a2a import Remote, at_once
from tests.support.a2a_server import agent_in_thread


@pytest.fixture
def agent():
    with agent_in_thread() as running:
        yield running


@pytest.fixture
def delegate(cast, clock, agent, monkeypatch):
    """Nothing is sent before the first turn."""
    monkeypatch.setattr(couriers, "hand_over", at_once)

    def to_the_agent(script=None, parent=None, url=agent.url, **fields):
        agent.script = script or agent.script
        return Remote(parent or cast.new_task(), clock, url, **fields)

    return to_the_agent
