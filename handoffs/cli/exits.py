"""Exit statuses. From 126 up they mean what they do in a shell."""

from handoffs.cli.parsing import BadUsage
from handoffs.client.errors import Problem

FAILED = 1
BAD_USAGE = 2
REFUSED = 3
NOT_EXECUTABLE = 126
NO_SUCH_COMMAND = 127
SIGNALLED = 128  # plus the signal's number
INTERRUPTED = SIGNALLED + 2
PIPE_CLOSED = SIGNALLED + 13


def status_of(problem: Problem) -> int:
    if isinstance(problem, BadUsage) or problem.status == 422:
        return BAD_USAGE
    if problem.status in (403, 409):
        return REFUSED
    return NO_SUCH_COMMAND if problem.code == "no_such_command" else FAILED
