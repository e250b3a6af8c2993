"""The text in which a search looks, for each record and step."""

from collections.abc import Iterator, Sequence

from handoffs.models import Record, SourceVersion, Step
from handoffs.rules.kinds import Kind
from handoffs.rules.visible import without_colour

# What someone wrote. Digests, times and names would give hits that show nothing.
_WORDED_FIELDS = (
    *("why", "reason", "command", "path", "last_step", "waiting_on", "recommendation", "default", "answer"),
    *("subject", "field", "value", "quote", "locator", "selects", "to"),
    *("verb", "target", "key", "check", "last_seen"),
)


def rows_of(entries: Sequence[tuple[bool, int]]) -> Iterator[tuple[Record | Step | None, str]]:
    """For each `is_step` and `row_id`, in their order: the row and its text."""
    records = Record.objects.in_bulk([row for is_step, row in entries if not is_step])
    steps = Step.objects.select_related("run").in_bulk([row for is_step, row in entries if is_step])
    for is_step, row_id in entries:
        row = steps.get(row_id) if is_step else records.get(row_id)
        parts = [] if row is None else _of_step(row) if isinstance(row, Step) else _of_record(row)
        yield row, without_colour("\n".join(dict.fromkeys(part.strip() for part in parts if part.strip())))


def _of_step(step: Step) -> list[str]:
    """A shell's or an editor's name says nothing, but that of an MCP tool is all that shows what was done."""
    return [step.tool if step.tool.startswith("mcp_") or not step.input else "", step.input, step.output]


def _of_record(record: Record) -> list[str]:
    fields = [record.fields.get(name) for name in _WORDED_FIELDS]
    parts = [record.text, *(str(value) for value in fields if value and not isinstance(value, bool | dict | list))]
    parts += [receipt["text"] for receipt in record.fields.get("receipts", ())]
    if record.kind == Kind.SOURCE:
        parts += SourceVersion.objects.filter(record=record).values_list("text", flat=True)
    return [*parts, *record.paths, record.output]
