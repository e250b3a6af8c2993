"""What follows by rule from a write, in the same transaction: stale results, and a question if no candidate is left."""

from django.db.models import QuerySet

from handoffs.models import Link, Record
from handoffs.reads import comparison, records, results
from handoffs.rules.dependencies import Cause
from handoffs.rules.kinds import Kind, Relation, Status, slot_of
from handoffs.rules.states import TaskState
from handoffs.writes import drafts, invalidation, rows
from handoffs.writes.change import Change
from handoffs.writes.schemas.records import Question

_NO_LONGER_ELIGIBLE = Cause("The candidate that it selects is no longer known to meet every rule.")
_NONE_ELIGIBLE = "none_eligible"
_WHAT_NOW = Question(
    kind="question",
    text="No candidate is known to meet every rule. Should a rule change, or should the search go on?",
    recommendation="Keep the rules. Look for the missing facts, and for other candidates.",
)


def settle(change: Change) -> None:
    invalidation.spread(change)
    if not change.recompare:
        return
    change.recompare = False
    if not comparison.has_rules(change.task):
        _withdraw_question(change)
        return
    choices = list(results.results_of(change.task, Status.CURRENT).filter(fields__has_key="selects"))
    may_ask = change.task.state == TaskState.ACTIVE and not _still_reading(change)
    if not (choices or may_ask or _unanswered(change).exists()):
        return
    table = comparison.comparison_of(change.task, change.now)
    invalidation.spread(change, {r.ref: _NO_LONGER_ELIGIBLE for r in choices if not table.admits(r.fields["selects"])})
    change.recompare = False
    if not table.none_eligible:
        _withdraw_question(change)
    elif may_ask:
        _ask(change)


def _still_reading(change: Change) -> bool:
    """Halfway through the documents nobody is eligible, and that is no news."""
    if change.signing_off or not (change.run or change.task.runs.filter(ended_at=None).exists()):
        return False
    cited = Link.objects.filter(record__task=change.task, record__live=True, relation=Relation.CITES)
    documents = records.live_of(change.task, Kind.SOURCE).filter(status=Status.CURRENT)
    return documents.exclude(pk__in=cited.values("target")).exists()


def _ask(change: Change) -> None:
    """Once for each set of requirements: a buyer who has dealt with the question is not asked it again."""
    task, slot = change.task, slot_of(Kind.QUESTION, _NONE_ELIGIBLE)
    if last := task.records.filter(slot=slot).order_by("-pk").first():
        dealt_with = last.fields["revision"] == task.terms_revision and not last.fields.get("overtaken")
        if last.status == Status.OPEN or dealt_with:
            return
    drafts.raise_record(change, _WHAT_NOW, slot, raised=_NONE_ELIGIBLE, revision=task.terms_revision)


def _unanswered(change: Change) -> QuerySet[Record]:
    asked = change.task.records.filter(live=True, slot=slot_of(Kind.QUESTION, _NONE_ELIGIBLE))
    return asked.exclude(status=Status.ANSWERED)


def _withdraw_question(change: Change) -> None:
    for question in _unanswered(change):
        with change.as_server():
            rows.amend(change, question, "close", status=Status.CLOSED, fields=question.fields | {"overtaken": True})
