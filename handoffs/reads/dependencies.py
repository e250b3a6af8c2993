"""The links between a task's live records, in one query however deep they go."""

from collections.abc import Iterable
from typing import NamedTuple

from django.db.models import F, Q, QuerySet

from handoffs.models import Link, Task
from handoffs.reads.isolation import prefer_index_scans
from handoffs.reads.records import portions
from handoffs.rules.dependencies import HARMLESS_TO_RETIRE, RESTS_ON, SELF_REPORTING, Edge, reach, trouble
from handoffs.rules.kinds import RETIRED, Relation


class Target(NamedTuple):
    ref: str
    kind: str
    status: str


class Graph:
    def __init__(self, task: Task) -> None:
        prefer_index_scans()
        self.edges: list[Edge] = []
        self._targets: dict[str, Target] = {}
        self._self_reporting: set[str] = set()
        stored = Link.objects.filter(record__task=task, relation__in=[*RESTS_ON, Relation.EVIDENCE])
        # Closed work still stands between a result and the criterion that it was done for.
        closed = self._load(stored.filter(record__live=True))
        while closed:
            closed = [ref for some in portions(closed) for ref in self._load(stored.filter(record__ref__in=some))]

    def _load(self, links: QuerySet[Link]) -> list[str]:
        """Returns the closed records that these links are the first to lead through."""
        columns = ("record__ref", "record__kind", "relation", "target__ref", "target__kind", "target__status")
        closed = []
        # A record may build on the one that it replaces.
        for ref, kind, relation, *cited in (
            links.exclude(target__superseded_by=F("record__ref")).order_by("pk").values_list(*columns)
        ):
            target = Target(*cited)
            self.edges.append(Edge(ref, relation, target.ref))
            if kind in SELF_REPORTING:
                self._self_reporting.add(ref)
            if target.ref not in self._targets and target.status in RETIRED and target.kind in HARMLESS_TO_RETIRE:
                closed.append(target.ref)
            self._targets[target.ref] = target
        return closed

    def undermined(self, *, however_deep: bool = False) -> dict[str, Target]:
        """Each record that rests on a fallen one, with the nearest such.

        Unless `however_deep`, a claim or work item that still stands vouches for whatever is under it.
        """
        fallen = {ref: target for ref, target in self._targets.items() if trouble(target.kind, target.status)}
        return reach((edge for edge in self.edges if however_deep or edge.ref not in self._self_reporting), fallen)


def anything_rests_on(task: Task, refs: Iterable[str]) -> bool:
    standing = Q(record__live=True) | Q(record__kind__in=HARMLESS_TO_RETIRE)
    resting = Link.objects.filter(standing, target__task=task, relation__in=RESTS_ON)
    return any(resting.filter(target__ref__in=some).exists() for some in portions(refs))
