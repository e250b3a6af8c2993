"""How the work reaches the sourcing agent, who is killed, and whether the coordinator looks before it sends."""

from enum import Enum
from typing import NamedTuple

from tests.chain import points

Route = Enum("Route", ["PULL", "A2A", "A2A_ALONE"])


class Variant(NamedTuple):
    name: str
    route: Route
    victim: str
    careless: bool = False

    @property
    def points(self):
        return {"coordinator": points.COORDINATOR, "sourcing": points.SOURCING, "sender": points.SENDER}[self.victim]


PULL = Variant("Pulling, the coordinator is killed", Route.PULL, "coordinator")
PULL_CARELESS = Variant("Pulling, a careless coordinator is killed", Route.PULL, "coordinator", careless=True)
PULL_SOURCING = Variant("Pulling, the sourcing agent is killed", Route.PULL, "sourcing")
A2A = Variant("A2A, the coordinator is killed", Route.A2A, "coordinator")
A2A_CARELESS = Variant("A2A, a careless coordinator is killed", Route.A2A, "coordinator", careless=True)
A2A_SENDER = Variant("A2A, the sending worker is killed", Route.A2A, "sender")
ALONE = Variant("A2A alone, a careless coordinator is killed", Route.A2A_ALONE, "coordinator", careless=True)
