"""The comparison of a task's candidates, as it stands."""

from datetime import datetime
from typing import Literal

from handoffs.formats.spreadsheets import to_csv, to_xlsx
from handoffs.models import Task
from handoffs.reads import records
from handoffs.reads.isolation import one_moment, prefer_index_scans
from handoffs.rules.comparison import Comparison, compare, may_carry_a_guess
from handoffs.rules.comparison_table import table_of
from handoffs.rules.kinds import Kind, Status

Spreadsheet = Literal["csv", "xlsx"]


def has_rules(task: Task) -> bool:
    return records.live_of(task, Kind.CRITERION).filter(status=Status.CURRENT, fields__has_key="rule").exists()


def comparison_of(task: Task, now: datetime) -> Comparison:
    with one_moment():
        prefer_index_scans()
        facts = records.facts_with_cited(task, records.live_of(task, Kind.CRITERION, Kind.CLAIM), now)
        if may_carry_a_guess(facts):
            facts = records.facts_with_cited(task, records.live_of(task, *Kind), now)
    return compare(facts)


def export(task: Task, now: datetime, format: Spreadsheet) -> tuple[str, bytes]:
    """A file's name and its bytes."""
    table = table_of(comparison_of(task, now))
    data = to_csv(table) if format == "csv" else to_xlsx(table, "Comparison")
    return f"{task.key}-comparison-revision-{task.revision}.{format}", data
