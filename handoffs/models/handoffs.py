from functools import cached_property
from typing import Any

from django.db import models

from handoffs.models.people import Person
from handoffs.models.tasks import Task
from handoffs.rules.findings import Finding, blocker_in
from handoffs.rules.frozen import Frozen, load_entries
from handoffs.rules.handover import digest_of
from handoffs.rules.secrets.marks import PURGED
from handoffs.rules.states import OPEN_HANDOFF, HandoffStatus

_OPEN = models.Q(status__in=[status.value for status in OPEN_HANDOFF])


class Workspace(models.Model):
    """The git state when a handoff was asked for. Later versions of that handoff share it."""

    task = models.ForeignKey(Task, models.PROTECT, related_name="workspaces")
    commit = models.CharField(max_length=128, blank=True)
    digest = models.CharField(max_length=128, blank=True)
    branch = models.CharField(max_length=255, blank=True)
    changed = models.JSONField(default=list)
    patch = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.commit

    def summary(self) -> dict[str, Any]:
        return {"commit": self.commit, "digest": self.digest, "branch": self.branch, "changed": self.changed}


class Handoff(models.Model):
    task = models.ForeignKey(Task, models.PROTECT, related_name="handoffs", db_index=False)
    number = models.PositiveIntegerField()
    role = models.CharField(max_length=40)
    status = models.CharField(max_length=16, default=HandoffStatus.PENDING.value)
    revision = models.PositiveIntegerField()
    text = models.TextField(blank=True)
    digest = models.CharField(max_length=64)
    tokens = models.PositiveIntegerField()
    max_tokens = models.PositiveIntegerField()
    entries = models.JSONField(help_text="The records that it shows, as they stood.")
    left_out = models.JSONField()
    findings = models.JSONField()
    reason = models.TextField(blank=True)
    workspace = models.ForeignKey(Workspace, models.PROTECT, null=True, related_name="+")
    requested_by = models.CharField(max_length=150, blank=True)
    needs_person = models.BooleanField(default=False, help_text="No policy may approve it.")
    repair = models.BooleanField(default=False, help_text="What a repair run read, unapproved.")
    approved_at = models.DateTimeField(null=True)
    approved_by = models.CharField(max_length=150, blank=True, help_text="Empty when the policy approved it.")
    waiver = models.CharField(max_length=100, blank=True, help_text="Why the policy needed no review.")
    sent_back_by = models.CharField(max_length=150, blank=True)
    comment = models.TextField(blank=True)
    stale_by = models.CharField(max_length=150, blank=True)
    stale_reason = models.TextField(blank=True)
    created_at = models.DateTimeField()
    waiting_since = models.DateTimeField(help_text="Carried over from the versions that it replaces.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["task", "number"], name="handoff_number_once"),
            models.UniqueConstraint(fields=["task", "role"], condition=_OPEN, name="one_open_handoff"),
        ]
        indexes = [models.Index(fields=["status", "waiting_since"], name="handoff_inbox")]

    def __str__(self) -> str:
        return f"Handoff {self.number}"

    def get_absolute_url(self) -> str:
        return f"{self.task.get_absolute_url()}handoffs/{self.number}/"

    @property
    def is_open(self) -> bool:
        return self.status in OPEN_HANDOFF

    @property
    def was_purged(self) -> bool:
        return PURGED in self.text and digest_of(self.text) != self.digest

    @property
    def blocker(self) -> Finding | None:
        return blocker_in(self.findings)

    @cached_property
    def frozen(self) -> Frozen:
        return Frozen(self.revision, load_entries(self.entries), self.left_out, self.findings)


class Look(models.Model):
    """That a person has opened a handoff, for "changes since you last looked"."""

    person = models.ForeignKey(Person, models.CASCADE, related_name="looks", db_index=False)
    handoff = models.ForeignKey(Handoff, models.CASCADE, related_name="looks")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["person", "handoff"], name="look_once")]

    def __str__(self) -> str:
        return f"{self.person} opened {self.handoff}"
