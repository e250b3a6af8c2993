from enum import StrEnum

from django.db import models

from handoffs.models.people import Project
from handoffs.models.tasks import Task


class Endpoint(models.Model):
    """An A2A agent's address. A new address is a new row, so that work keeps going to the one it was made for."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="endpoints")
    name = models.CharField(max_length=64)
    key = models.CharField(max_length=200, help_text="The name without case or punctuation.")
    url = models.CharField(max_length=2000)
    token = models.TextField(blank=True, help_text="Erased once it is not current and no work needs it.")
    current = models.BooleanField(default=True, help_text="Neither replaced nor removed, so it gets new work.")
    removed = models.BooleanField(default=False, help_text="Its open work is to end.")
    author = models.CharField(max_length=150)
    updated_at = models.DateTimeField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "key"], condition=models.Q(current=True), name="endpoint_once")
        ]

    def __str__(self) -> str:
        return self.name


class Stage(StrEnum):
    WAITING = "waiting"  # nothing has left
    SENDING = "sending"  # the work may have left, so it is looked for and never sent again
    WORKING = "working"
    ASKING = "asking"
    ANSWERING = "answering"  # the answer may have left
    DONE = "done"


class Dispatch(models.Model):
    """How far the sending of one delegation has come. Changed only under its task's lock."""

    task = models.OneToOneField(Task, models.CASCADE, primary_key=True, related_name="dispatch")
    endpoint = models.ForeignKey(Endpoint, models.PROTECT, related_name="dispatches", db_index=False)
    stage = models.CharField(max_length=16, default=Stage.WAITING.value)
    context_id = models.TextField()
    message_id = models.CharField(max_length=36)
    remote_id = models.TextField(blank=True, help_text="The task's id at the endpoint, once it is known.")
    question = models.CharField(max_length=12, blank=True, help_text="The ref of what the agent last asked.")
    asked = models.JSONField(default=list, help_text="The message id and time by which that question is known again.")
    told = models.JSONField(default=list, help_text="A digest of each of the terms that the agent has been sent.")
    telling = models.JSONField(default=list, help_text="What it will have been sent, once the last message arrives.")
    ended = models.BooleanField(default=False, help_text="The delegation is over, so all that is left is to cancel.")
    tries = models.PositiveIntegerField(default=0, help_text="Calls since the last change. They lengthen the pause.")
    failures = models.PositiveIntegerField(default=0, help_text="Failed calls in a row.")

    class Meta:
        indexes = [models.Index(fields=["endpoint", "stage"], name="dispatch_stage")]

    def __str__(self) -> str:
        return f"{self.task} to {self.endpoint}"
