"""What a client reports about its git workspace. The server never looks at files itself."""

from handoffs.models import Record, Workspace
from handoffs.rules.kinds import Kind, Status
from handoffs.rules.workspaces import state_of
from handoffs.writes import rows
from handoffs.writes.change import Change
from handoffs.writes.schemas.workspaces import WorkspaceInput


def observe(change: Change, workspace: WorkspaceInput) -> list[Record]:
    """Notes the present state, and returns the recorded files that this shows to have changed."""
    task, state = change.task, state_of(workspace.summary())
    if state and state != task.workspace_state:
        task.workspace_state = state
        change.log("workspace_seen", state=state)
        change.unchecked = True
    if not workspace.files:
        return []
    files = task.records.filter(live=True, kind=Kind.FILE).order_by("pk")
    reported = [file for file in files if file.fields["path"] in workspace.files]
    return [file for file in reported if compare_file(change, file, workspace.files[file.fields["path"]])]


def compare_file(change: Change, file: Record, digest: str | None) -> bool:
    """Flags a recorded file that differs, and clears the flag if it is back as it was. True if newly flagged."""
    recorded = file.fields.get("digest")
    status = Status.CHANGED if recorded and recorded != digest else Status.CURRENT
    if status == file.status:
        return False
    rows.amend(change, file, "compare", status=status)
    return status == Status.CHANGED


def keep(change: Change, workspace: WorkspaceInput | None) -> Workspace | None:
    if workspace is None:
        return None
    observe(change, workspace)
    summary = workspace.summary()
    if not state_of(summary):
        return None
    return Workspace.objects.create(
        task=change.task, patch=workspace.patch, **{name: value for name, value in summary.items() if value}
    )
