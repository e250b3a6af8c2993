"""Scripts for the A2A SDK's server."""

import os

from tests.chain.agents.quoting import execute, offer_for

JOURNAL = "CHAIN_JOURNAL"


async def sourcing(turn):
    execute(os.environ[JOURNAL], turn.context.task_id, turn.ask)
    await turn.complete(offer_for(turn.ask))


async def desk(turn):
    """Keeps the coordinator's work until it hands in the result."""
    await (turn.become("WORKING") if turn.first else turn.complete(turn.ask))
