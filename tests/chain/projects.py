"""What the stage needs from Django, which is slow to load.

It prints the number of couriers for one endpoint. Then it answers each line, which names a function here and a project.
"""

import sys
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from handoffs.config.startup import disconnect, load_django
from handoffs.rules.access import Role

# Time for the next worker to start and look for the message. If it takes longer, it looks after the deadline.
_TIME_LEFT = timedelta(seconds=8)


def tokens(project):
    """An admin's and the three agents'."""
    own = [create_token(Role.ADMIN, "ada", project), create_token(Role.AGENT, "orchestrator", project)]
    return own + [create_token(Role.AGENT, name, project, delegate_only=True) for name in sys.argv[1:]]


def bring_the_deadline_near(project):
    """That of its one delegation over A2A. The API has no way to, and the task's ledger will not verify."""
    soon = timezone.now() + _TIME_LEFT
    child = Task.objects.get(project__name=project, remote=True)
    with transaction.atomic():
        Task.objects.filter(pk=child.parent_id).update(next_due_at=soon)
        Task.objects.filter(pk=child.pk).update(deadline=soon)
        Record.objects.filter(task=child.parent_id, ref=child.delegation).update(due_at=soon)
    return [child.key]


if __name__ == "__main__":
    load_django()
    from handoffs.models import Record, Task
    from handoffs.writes.couriers import PER_LANE
    from handoffs.writes.provisioning import create_token

    print(PER_LANE, flush=True)
    for function, project in map(str.split, sys.stdin):
        print(*globals()[function](project), flush=True)
    disconnect()
