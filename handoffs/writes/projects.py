"""A project's own settings."""

from handoffs.models import Handoff, Project
from handoffs.reads.actors import Actor
from handoffs.rules import access
from handoffs.rules.states import HandoffStatus
from handoffs.writes.change import Change, Reply
from handoffs.writes.ledger import Caller, write
from handoffs.writes.schemas.tasks import ProjectPatch


def set_policy(actor: Actor, patch: ProjectPatch) -> None:
    actor.require(access.SET_POLICY)
    Project.objects.filter(pk=actor.project_id).update(review=patch.review)
    waived = Handoff.objects.filter(task__project_id=actor.project_id, status=HandoffStatus.APPROVED, approved_by="")
    for key in set(waived.values_list("task__key", flat=True)):
        _look_again(Caller(actor), key)


@write(access.SET_POLICY)
def _look_again(change: Change) -> Reply:
    """Brings to the inbox what only the old policy had approved."""
    change.unchecked = True
    return Reply(200, {})
