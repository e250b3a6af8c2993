"""What a person typed to an agent: open until a record covers it, or a person dismisses it."""

from collections.abc import Mapping

from handoffs.models import Record
from handoffs.rules.kinds import Kind, Status
from handoffs.rules.refusals import Invalid
from handoffs.writes import rows
from handoffs.writes.change import Change


def named(known: Mapping[str, Record], ref: str, field: str) -> Record:
    prompt = known.get(ref)
    if prompt is None or prompt.kind != Kind.PROMPT:
        raise Invalid({field: f"This task has no prompt {ref}. `handoffs records --kind prompt` lists them."})
    return prompt


def cover(change: Change, prompt: Record, by: Record) -> None:
    """One prompt may ask for several things, so any number of records may cover it."""
    fields = prompt.fields | {"covered_by": [*prompt.fields.get("covered_by", []), by.ref]}
    closing = {"status": Status.CLOSED} if prompt.live else {}
    rows.amend(change, prompt, "cover", fields=fields, links=(), dropped=(), due_at=None, **closing)
