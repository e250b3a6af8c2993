"""Moves a task to its next revision, once its requirements have been edited."""

from typing import Any

from handoffs.reads import actions, results
from handoffs.rules.actions import FORBIDDEN, WITH_ITS_VERB, without_approval
from handoffs.rules.dependencies import Cause
from handoffs.rules.kinds import Status
from handoffs.writes import consequences, invalidation, rows
from handoffs.writes.change import Change


def advance(change: Change, settings: dict[str, Any], *, terms_changed: bool, **logged: Any) -> list[str]:
    """Returns the refs that it invalidated."""
    task, number, first = change.task, change.task.revision + 1, len(change.invalidated)
    outdated: dict[str, Cause] = {}
    if terms_changed:
        task.terms_revision = number
        settings = settings | {"terms_revision": number}
        _withdraw_approvals(change)
        whole = results.results_of(task, Status.CURRENT).filter(fields__scope="all").values_list("ref", flat=True)
        outdated = dict.fromkeys(whole, Cause(f"The requirements changed in revision {number}."))
    _follow_permissions(change)
    invalidation.spread(change, outdated, by_revision=True)
    consequences.settle(change)
    invalidated = change.invalidated[first:]
    change.set_task("revised", {"revision": number, **settings}, **logged, invalidated=invalidated)
    change.tell()
    change.passes_down = True
    return invalidated


def _withdraw_approvals(change: Change) -> None:
    """An action was approved with the old requirements in mind."""
    approved = [one for one in actions.with_status(change.task, Status.APPROVED) if WITH_ITS_VERB not in one.fields]
    rows.flag(change, approved, Status.AWAITING_APPROVAL, "The requirements changed after it was approved.")
    change.invalidated += [action.ref for action in approved]


def _follow_permissions(change: Change) -> None:
    """An action stops waiting when its verb is allowed or forbidden, and waits again if that leave is taken back."""
    for action in actions.with_status(change.task, Status.AWAITING_APPROVAL, Status.APPROVED):
        permission = actions.permission(change.task, action.fields["verb"], change.now)
        bare = without_approval(action.fields)
        if permission and permission.fields["effect"] == "forbid":
            rows.amend(change, action, "follow", status=Status.REFUSED, problem=FORBIDDEN, fields=bare)
        elif permission and action.status == Status.AWAITING_APPROVAL:
            approval = {"approved_by": change.actor.name, WITH_ITS_VERB: True}
            rows.amend(change, action, "follow", status=Status.APPROVED, fields=bare | approval)
        elif not permission and action.status == Status.APPROVED and WITH_ITS_VERB in action.fields:
            rows.amend(change, action, "follow", status=Status.AWAITING_APPROVAL, fields=bare)
