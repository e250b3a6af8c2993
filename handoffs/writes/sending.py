"""The job that sends a delegation over A2A."""

from handoffs.models import Job

KINDS = frozenset({"a2a"})


def run(job: Job) -> None:
    pass
