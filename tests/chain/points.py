"""Where a process can be killed: at which of its calls, and what becomes of that call."""

from typing import NamedTuple

from tests.scenario.trial import Moment

LOST, COMMITTED, LATE = Moment
_READS = ("list", "read")


class Point(NamedTuple):
    step: str
    moment: Moment
    # A late call arrives when a later process reaches the same step, or this many calls after that.
    overtaken_by: int = 0

    def __str__(self):
        return f"{self.step} {self.moment.name.lower()}"


def every_point(*steps):
    """In an order in which one chain can meet them all. A read changes nothing, so one moment stands for the three."""
    return [
        Point(step, moment) for step in steps for moment in ([COMMITTED] if step in _READS else [LOST, LATE, COMMITTED])
    ]


COORDINATOR = every_point("list", "take", "start", "delegate", "read", "complete")
# It executes between `act` and `confirm`. `read`, `check` and `deny` follow a kill that left the outcome unknown.
SOURCING = every_point("list", "take", "start", "act", "read", "check", "deny", "confirm", "complete")
# The first attempt's "it failed" arrives once the second has executed, and before that one's receipt.
STALE_DENIAL = [Point("act", COMMITTED), Point("deny", LATE, overtaken_by=3), Point("confirm", LOST)]
# The same, when the second attempt has its receipt.
STALE_DISPUTE = [Point("act", COMMITTED), Point("deny", LATE, overtaken_by=3)]

# The sender is killed before it begins the job, or once it has committed to a message that then never leaves.
QUEUED, NEVER_SENT = Point("queue", LOST), Point("delegate", LOST)
SENDER = [QUEUED, *every_point("delegate"), Point("read", LOST), Point("read", COMMITTED)]
