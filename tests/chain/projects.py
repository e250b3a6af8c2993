"""What the stage needs from Django, which is slow to load.

It prints the number of couriers for one endpoint. Then it answers each line, which names a function here and a project.
"""

import sys
from datetime import timedelta

from handoffs.config.startup import disconnect, load_django
from handoffs.rules import access
from handoffs.rules.access import Role

# Time for the next worker to start and look for the message. If it takes longer, it looks after the deadline.
_TIME_LEFT = timedelta(seconds=8)


def tokens(project):
    """An admin's and the three agents'."""
    own = [create_token(Role.ADMIN, "ada", project), create_token(Role.AGENT, "orchestrator", project)]
    return own + [create_token(Role.AGENT, name, project, delegate_only=True) for name in sys.argv[1:]]


def bring_the_deadline_near(project):
    """That of its one delegation over A2A. The API has no way to, so this logs it as a rule would."""
    child = Task.objects.get(project__name=project, remote=True)
    write(access.WRITE)(_hasten)(JOBS, child.key)
    return [child.key]


def _hasten(child):
    soon, parent = child.now + _TIME_LEFT, child.above()[-1]
    child.set_task("task_changed", {"deadline": soon})
    delegation = parent.task.records.get(ref=child.task.delegation)
    rows.amend(parent, delegation, "progress", status=delegation.status, due_at=soon)
    return Reply(200, {})


if __name__ == "__main__":
    load_django()
    from handoffs.models import Task
    from handoffs.writes import rows
    from handoffs.writes.change import Reply
    from handoffs.writes.couriers import PER_LANE
    from handoffs.writes.ledger import JOBS, write
    from handoffs.writes.provisioning import create_token

    print(PER_LANE, flush=True)
    for function, project in map(str.split, sys.stdin):
        print(*globals()[function](project), flush=True)
    disconnect()
