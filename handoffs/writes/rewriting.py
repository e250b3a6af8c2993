"""Erases a text from one task's rows and events. Only a purge does this, under its permit."""

import json
import secrets
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, TypeVar

from django.db import models

from handoffs.models import LaterMemory, Record, SourceVersion, Step, Task, Upload
from handoffs.reads.ledger import PURGE, handoff_seal, run_seal, steps_digest, text_digest
from handoffs.reads.verify import restated_digests
from handoffs.rules.chain import canonical, content_digest, fingerprint
from handoffs.rules.kinds import Kind, slot_of
from handoffs.rules.secrets.erasure import Erasure

_TEXT_COLUMNS = (models.CharField, models.TextField, models.JSONField)
# The field whose text decides the slot. An action's stays, so that its key is still known as used.
_SLOTTED_BY: dict[str, str] = {Kind.CHECK: "command", Kind.FILE: "path", Kind.SOURCE: "name"}
_HOLD_JSON = (Kind.ASK, Kind.DELEGATION, Kind.COMPLETION)
_AT_ONCE = 200
T = TypeVar("T")


@dataclass
class Rewriting:
    task: Task
    erasure: Erasure
    counts: Counter[str] = field(default_factory=Counter)
    handoffs: set[int] = field(default_factory=set)  # the numbers of those that held it
    restated: dict[int, str] = field(default_factory=dict)  # the new digest of each event's content, by its number

    def carry_out(self) -> None:
        """Each part comes after those whose digests it holds."""
        self._steps()
        self._documents()
        self._records()
        self._runs_and_handoffs()
        for memory in LaterMemory.objects.filter(snapshot__task=self.task).iterator(chunk_size=1):
            self._erase_from(memory, "memories")
        for job in self.task.jobs.all():
            self._erase_from(job, "jobs", subject=job.subject)
        for upload in Upload.objects.filter(report__task=self.task.key):
            self._erase_from(upload, "imports", key=upload.key)
        for reply in self.task.stored_replies.iterator(chunk_size=_AT_ONCE):
            body = json.loads(reply.body)
            erased = self.erasure.within(body, "")
            self._erase_from(reply, "replies", body=reply.body if erased == body else json.dumps(erased))
        self._erase_from(self.task, "tasks", key=self.task.key)
        self._events()

    def _erase_from(self, row: models.Model, counted_as: str, **settled: Any) -> bool:
        """From every column that holds text, except those whose new values are given."""
        columns = [column.name for column in row._meta.fields if isinstance(column, _TEXT_COLUMNS)]
        new = {name: self.erasure.within(getattr(row, name), name) for name in columns if name not in settled}
        changed = {name: value for name, value in (new | settled).items() if value != getattr(row, name)}
        if changed:
            vars(row).update(changed)
            row.save(update_fields=changed)
            self.counts[counted_as] += 1
        return bool(changed)

    @contextmanager
    def _following(self, digest_of: Callable[[T], str], row: T) -> Iterator[None]:
        """A row that was tampered with has a digest that no event holds, so a purge does not make it sound."""
        before = digest_of(row)
        yield
        self.erasure.follow(before, digest_of(row))

    def _steps(self) -> None:
        steps = Step.objects.filter(run__task=self.task).order_by("number")
        written = steps.values_list("run__key", "number", "key", "tool", "input", "output").iterator(_AT_ONCE)
        erase = self.erasure.eraser.erase
        holding = {(run, number) for run, number, *texts in written if any(erase(text) != text for text in texts)}
        if not holding:
            return
        for batch in (event.data for event in self.task.events.filter(type="steps_added").iterator(_AT_ONCE)):
            numbers = range(batch["first"], batch["last"] + 1)
            if any((batch["run"], number) in holding for number in numbers):
                rows = list(steps.filter(run__key=batch["run"], number__range=(numbers[0], numbers[-1])))
                with self._following(steps_digest, rows):
                    for step in rows:
                        self._erase_from(step, "steps", key=self._name_without(step.key, step.number))

    def _name_without(self, name: str, number: int) -> str:
        """Names that must differ still do."""
        erased = self.erasure.eraser.erase(name)
        return name if erased == name else f"{erased[:180]} {number}"

    def _documents(self) -> None:
        for version in SourceVersion.objects.filter(task=self.task).iterator(chunk_size=1):
            with self._following(text_digest, version):
                text = self.erasure.eraser.erase(version.text, same_length=True)
                self._erase_from(version, "documents", text=text)

    def _records(self) -> None:
        for record in self.task.records.iterator(chunk_size=_AT_ONCE):
            settled = {}
            if record.output and record.kind in _HOLD_JSON:
                settled["output"] = self.erasure.in_object(record.output)
            if name := record.fields.get(_SLOTTED_BY.get(record.kind, "")):
                self.erasure.follow(slot_of(record.kind, name), slot_of(record.kind, self.erasure.eraser.erase(name)))
            with self._following(_output_digest, record):
                self._erase_from(record, "records", **settled)

    def _runs_and_handoffs(self) -> None:
        """Their seals cover their workspaces, which several may share, so every seal is taken before any change."""
        runs = self.task.runs.select_related("workspace")
        handoffs = self.task.handoffs.select_related("workspace")
        run_seals = {run.pk: run_seal(run) for run in runs.iterator(chunk_size=10)}
        handoff_seals = {handoff.pk: handoff_seal(handoff) for handoff in handoffs.iterator(chunk_size=10)}
        for workspace in self.task.workspaces.iterator(chunk_size=10):
            self._erase_from(workspace, "workspaces")
        for run in runs.iterator(chunk_size=10):
            self._erase_from(run, "runs", key=run.key)
            self.erasure.follow(run_seals[run.pk], run_seal(run))
        for handoff in handoffs.iterator(chunk_size=10):
            self._erase_from(handoff, "handoffs")
            if (seal := handoff_seal(handoff)) != handoff_seals[handoff.pk]:
                self.erasure.follow(handoff_seals[handoff.pk], seal)
                self.handoffs.add(handoff.number)

    def _events(self) -> None:
        """The digest and hash stay, so the chain holds. With its salt gone, the digest confirms no guess."""
        earlier = restated_digests(self.task)
        for event in self.task.events.exclude(type=PURGE).iterator(chunk_size=_AT_ONCE):
            erased = self.erasure.within(event.data, "")
            if erased == event.data:
                continue
            was_sound = content_digest(event.salt, event.content) == earlier.get(event.seq, event.digest)
            event.content, event.salt = canonical(erased), secrets.token_hex(16)
            event.save(update_fields=["content", "salt"])
            self.counts["events"] += 1
            if was_sound:
                self.restated[event.seq] = content_digest(event.salt, event.content)


def _output_digest(record: Record) -> str:
    return fingerprint(record.output)
