"""Checks a task's chain, and that the rows still say what its events say."""

import math
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from django.db.models import Count, Sum

from handoffs.models import Event, Link, Step, Task
from handoffs.reads import trees
from handoffs.reads.isolation import one_moment
from handoffs.reads.ledger import PURGE, handoff_seal, record_content, run_seal, steps_digest, task_content, text_digest
from handoffs.reads.sources import FILE_PURGED, stored_bytes
from handoffs.rules.chain import content_digest, event_hash
from handoffs.rules.kinds import RETIRED, Kind


@dataclass(frozen=True)
class Verdict:
    task: str
    events: int
    problems: list[str]


@dataclass
class _Replay:
    """The state that the events describe."""

    task: dict[str, Any] = field(default_factory=dict)
    records: dict[str, dict[str, Any]] = field(default_factory=dict)
    links: set[tuple[str, ...]] = field(default_factory=set)
    handoffs: dict[int, str] = field(default_factory=dict)
    altered_handoffs: set[int] = field(default_factory=set)  # between two of their events
    runs: dict[str, str] = field(default_factory=dict)
    steps: list[dict[str, Any]] = field(default_factory=list)

    def apply(self, event: Event) -> None:
        data = event.data
        self.task |= data.get("task", {})
        self.records |= {record["ref"]: record for record in data.get("records", ())}
        self.links -= set(map(tuple, data.get("unlinked", ())))
        self.links |= set(map(tuple, data.get("linked", ())))
        if event.type in ("record_changed", "records_changed"):
            for ref in data.get("refs") or [data["ref"]]:
                self.records[ref] |= data["set"]
        elif event.type == "steps_added":
            self.steps.append(data)
        elif "handoff" in data:
            if data.get("seal_before") != self.handoffs.get(data["number"]):
                self.altered_handoffs.add(data["number"])
            self.handoffs[data["number"]] = data["seal"]
        if "run_seal" in data:
            self.runs[data["run"]] = data["run_seal"]


def verify_all() -> Iterator[Verdict]:
    for pk in list(Task.objects.order_by("pk").values_list("pk", flat=True)):
        yield verify(pk)


def verify(task_pk: int) -> Verdict:
    with one_moment():
        task = Task.objects.get(pk=task_pk)
        replay = _Replay()
        broken = _walk_chain(task, replay)
        return Verdict(task.key, task.head_seq, [broken] if broken else list(_compare_rows(task, replay)))


def restated_digests(task: Task) -> dict[int, str]:
    """By an event's number, the digest that the last purge to rewrite it gave its content.

    A purge speaks only for earlier events, and never for a purge, so the chain vouches for each of these.
    """
    purges = list(task.events.filter(type=PURGE).order_by("seq"))
    own_numbers = {purge.seq for purge in purges}
    restated: dict[int, str] = {}
    for purge in purges:
        with suppress(KeyError, TypeError, ValueError):
            restated |= {seq: new for seq, new in purge.data["restated"] if seq < purge.seq and seq not in own_numbers}
    return restated


def _walk_chain(task: Task, replay: _Replay) -> str:
    previous, seq, restated = "", 0, restated_digests(task)
    for seq, event in enumerate(task.events.order_by("seq").iterator(), start=1):
        if event.seq != seq:
            return f"Event {seq} is missing."
        signed = (task.key, seq, event.type, event.actor, event.actor_kind, event.at, event.digest)
        previous = event_hash(previous, *signed)
        if (content_digest(event.salt, event.content), previous) != (restated.get(seq, event.digest), event.hash):
            return f"Event {seq} has been changed."
        try:
            replay.apply(event)
        except (KeyError, TypeError, ValueError):
            return f"Event {seq} does not follow from those before it."
    if (seq, previous) != (task.head_seq, task.head_hash):
        return f"The chain ends at event {seq}, and does not match the task's head at event {task.head_seq}."
    return ""


def _compare_rows(task: Task, replay: _Replay) -> Iterator[str]:
    if task_content(task) != replay.task:
        yield "The task's settings differ from the ledger."
    for record in task.records.iterator():
        if record_content(record) != replay.records.pop(record.ref, None) or record.live == (record.status in RETIRED):
            yield f"Record {record.ref} differs from the ledger."
    yield from (f"Record {ref} is missing." for ref in replay.records)
    links = set(Link.objects.filter(record__task=task).values_list("record__ref", "relation", "target__ref"))
    yield from (f"The link {' '.join(link)} differs from the ledger." for link in sorted(links ^ replay.links))
    for handoff in task.handoffs.select_related("workspace").order_by("number").iterator(chunk_size=100):
        logged = replay.handoffs.pop(handoff.number, None)
        if handoff_seal(handoff) != logged or handoff.number in replay.altered_handoffs:
            yield f"Handoff {handoff.number} differs from the ledger."
    yield from (f"Handoff {number} is missing." for number in replay.handoffs)
    yield from _compare_runs(task, replay)
    yield from _compare_sources(task)


def _compare_sources(task: Task) -> Iterator[str]:
    for source in task.records.filter(kind=Kind.SOURCE).select_related("source_version").iterator(chunk_size=1):
        version = getattr(source, "source_version", None)
        if version is None or text_digest(version) != source.fields.get("text_digest"):
            yield f"The text of document {source.ref} differs from the ledger."
        if FILE_PURGED not in source.fields and stored_bytes(source.fields.get("digest", "")) is None:
            yield f"The file of document {source.ref} is missing or has been changed."


def _compare_runs(task: Task, replay: _Replay) -> Iterator[str]:
    logged_steps: Counter[str] = Counter()
    for batch in replay.steps:
        logged_steps[batch["run"]] = batch["last"]
        steps = Step.objects.filter(run__key=batch["run"], number__range=(batch["first"], batch["last"]))
        if steps_digest(steps.order_by("number")) != batch["digest"]:
            yield f"Steps {batch['first']} to {batch['last']} of run {batch['run']} differ from the ledger."
    for run in task.runs.select_related("workspace").order_by("number").iterator(chunk_size=100):
        if run_seal(run) != replay.runs.pop(run.key, None) or run.step_count != logged_steps[run.key]:
            yield f"Run {run.key} differs from the ledger."
    yield from (f"Run {key} is missing." for key in replay.runs)
    charged = Step.objects.filter(run__task__in=trees.with_descendants(task), imported=False)
    taken = charged.aggregate(steps=Count("pk"), tokens=Sum("tokens"), cost=Sum("cost"))
    if Step.objects.filter(run__task=task).count() > logged_steps.total():
        yield "There are steps that the ledger does not hold."
    elif not all(math.isclose(task.spent.get(unit, 0), amount or 0) for unit, amount in taken.items()):
        yield "What the task has spent differs from its steps."
