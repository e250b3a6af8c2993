"""None of these holds a task's text. A message is worded as it is sent, so a purge has nothing to find here."""

from enum import StrEnum
from urllib.parse import urlsplit

from django.db import models

from handoffs.models.administration import Invitation
from handoffs.models.people import Person, Project
from handoffs.models.tasks import Task


class Channel(models.Model):
    """An address that hears of what waits in a project, whoever's turn it is."""

    WEBHOOK = "webhook"
    SLACK = "slack"

    project = models.ForeignKey(Project, models.CASCADE, related_name="channels", db_index=False)
    name = models.CharField(max_length=64)
    kind = models.CharField(max_length=16)
    url = models.CharField(max_length=2000, help_text="It may be a credential, so pages show only its host.")
    secret = models.CharField(max_length=64, blank=True, help_text="What a webhook is signed with.")
    hears = models.JSONField(help_text="Its topics.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="channel_once")]

    def __str__(self) -> str:
        return self.name

    @property
    def host(self) -> str:
        return urlsplit(self.url).netloc


class Telling(models.Model):
    """Who knows of one wait. Deleted once that is seen to have ended."""

    task = models.ForeignKey(Task, models.CASCADE, related_name="tellings", db_index=False)
    key = models.CharField(max_length=100)
    known_to = models.JSONField(default=list, help_text="Such as `person 3` and `channel 1`.")
    told_at = models.DateTimeField()
    reminded = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["task", "key"], name="telling_once")]

    def __str__(self) -> str:
        return self.key


class Purpose(StrEnum):
    WAITS = "waits"
    TEST = "test"
    INVITATION = "invitation"


class DeliveryState(StrEnum):
    PENDING = "pending"
    SENT = "sent"
    DROPPED = "dropped"
    FAILED = "failed"


class Delivery(models.Model):
    """One message, to a channel, a person or someone who is invited."""

    key = models.CharField(max_length=40, help_text="Its `webhook-id`, or the start of its Message-ID.")
    project = models.ForeignKey(Project, models.CASCADE, related_name="deliveries", db_index=False)
    channel = models.ForeignKey(Channel, models.CASCADE, null=True, related_name="deliveries")
    person = models.ForeignKey(Person, models.CASCADE, null=True, related_name="deliveries")
    invitation = models.ForeignKey(Invitation, models.CASCADE, null=True, related_name="deliveries")
    link = models.CharField(max_length=200, blank=True, help_text="An invitation's, kept only while this is pending.")
    purpose = models.CharField(max_length=16)
    waits = models.JSONField(default=list, help_text="Of each, the task's id, the key, and whether it is a reminder.")
    summary = models.CharField(max_length=200, help_text="In the server's words.")
    state = models.CharField(max_length=16, default=DeliveryState.PENDING.value)
    tries = models.PositiveIntegerField(default=0)
    cause = models.TextField(blank=True, help_text="Why the last try failed, or why it was dropped.")
    next_try_at = models.DateTimeField(help_text="Put off during a try, so that no other worker makes one.")
    created_at = models.DateTimeField()

    class Meta:
        verbose_name_plural = "deliveries"
        indexes = [
            models.Index(fields=["project", "created_at"], name="delivery_recent"),
            models.Index(fields=["created_at"], name="delivery_oldest"),
        ]

    def __str__(self) -> str:
        return self.key

    @property
    def address(self) -> str:
        """Of a mail."""
        addressee = self.person or self.invitation
        return addressee.email if addressee else ""

    @property
    def can_be_tried_again(self) -> bool:
        return self.purpose != Purpose.INVITATION or bool(self.link)
