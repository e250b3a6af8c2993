import json
from typing import Any

from django.db import connection, models

from handoffs.models import statements
from handoffs.models.runs import Run
from handoffs.models.tasks import Task


class Alarm(models.Model):
    """One episode of one signal. Its text is the server's own, so it holds nothing to purge."""

    task = models.ForeignKey(Task, models.PROTECT, related_name="alarms", db_index=False)
    number = models.PositiveIntegerField()
    signal = models.CharField(max_length=16)
    text = models.TextField()
    run = models.ForeignKey(Run, models.PROTECT, null=True, related_name="alarms", help_text="The one then at work.")
    shown_by = models.JSONField(default=dict, help_text="The steps, checks, runs or units, as when it was raised.")
    last_step = models.PositiveIntegerField(null=True, help_text="The latest step that belongs to the episode.")
    tells = models.BooleanField(default=False, help_text="The policy puts it in someone's inbox.")
    raised_at = models.DateTimeField()
    closed_at = models.DateTimeField(null=True)
    outcome = models.CharField(max_length=16, blank=True)
    dismissed_by = models.CharField(max_length=150, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["task", "number"], name="alarm_number_once")]
        indexes = [models.Index(fields=["task"], condition=models.Q(closed_at=None), name="alarm_open")]

    def __str__(self) -> str:
        return f"Alarm {self.number}"

    def summary(self) -> dict[str, Any]:
        return {"signal": self.signal, "text": self.text, "alarm": self.number, **self.shown_by}


class Sighting(models.Model):
    """That a task has been told something before, so that telling it again is no progress."""

    task = models.ForeignKey(Task, models.CASCADE, related_name="sightings", db_index=False)
    digest = models.CharField(max_length=16)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["task", "digest"], name="sighting_once")]

    def __str__(self) -> str:
        return self.digest

    @classmethod
    def add_new(cls, task: Task, digests: list[str]) -> list[str]:
        """Returns those that were not there, which `bulk_create` cannot tell."""
        each = "json_array_elements_text" if connection.vendor == "postgresql" else "json_each"
        # SQLite needs the WHERE to tell this ON from a join's.
        sql = f"INSERT INTO {cls._meta.db_table} (task_id, digest) SELECT %s, value FROM {each}(%s) WHERE TRUE"
        added = statements.execute(f"{sql} ON CONFLICT DO NOTHING RETURNING digest", [task.pk, json.dumps(digests)])
        return [digest for (digest,) in added]


class OpenCall(models.Model):
    """A tool call that has begun, until its step arrives."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="open_calls", db_index=False)
    digest = models.CharField(max_length=16, help_text="Of the id that its step will have.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "digest"], name="open_call_once")]

    def __str__(self) -> str:
        return self.digest
