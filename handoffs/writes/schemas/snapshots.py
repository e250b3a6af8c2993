"""An agent's working state, and the way back to it."""

from typing import Annotated

from pydantic import AfterValidator, Field

from handoffs.rules.refusals import Refusal
from handoffs.rules.snapshots import MAX_SNAPSHOT_BYTES
from handoffs.writes.schemas.base import Input, NotBlank, Storable, Text, Title
from handoffs.writes.schemas.workspaces import WorkspaceInput


def _within_limit(text: str) -> str:
    if len(text.encode()) > MAX_SNAPSHOT_BYTES:
        raise Refusal("too_large", "A snapshot is limited to 1 MB. Upload what is bulky as a document.")
    return text


Memory = Annotated[str, Storable, AfterValidator(_within_limit)]


class NewSnapshot(Input):
    text: Annotated[Memory, NotBlank]
    max_steps: Annotated[int, Field(ge=1, le=10**9)] | None = Field(
        None, description="Once the task has taken this many more steps, actions are refused and a person is told."
    )
    action: Title | None = Field(None, description="The key of the action whose confirmed receipt stops the clock.")


class Recovery(Input):
    note: Text = Field(description="What happened, in short.")
    workspace: WorkspaceInput | None = None


class MemoryNow(Input):
    text: Memory
