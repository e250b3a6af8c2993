"""The states of tasks, handoffs and runs."""

from enum import StrEnum


class TaskState(StrEnum):
    ACTIVE = "active"
    STOPPED = "stopped"
    DONE = "done"


class HandoffStatus(StrEnum):
    PENDING = "pending"
    APPROVED = "approved"
    SENT_BACK = "sent_back"
    STALE = "stale"
    STARTED = "started"


class RunState(StrEnum):
    LIVE = "live"
    IDLE = "idle"
    ENDED = "ended"


OPEN_HANDOFF = (HandoffStatus.PENDING, HandoffStatus.APPROVED)
