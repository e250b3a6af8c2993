from datetime import datetime
from typing import ClassVar

from django.contrib.auth.models import AbstractUser, UserManager
from django.db import models

from handoffs.models.names import LikenessField
from handoffs.rules.alarms import StallPolicy
from handoffs.rules.names import likeness
from handoffs.rules.policy import Policy
from handoffs.rules.stalls.thresholds import Thresholds


class People(UserManager["Person"]):
    use_in_migrations = False

    def get_by_natural_key(self, username: str | None) -> "Person":
        """How signing in finds a person, and how `createsuperuser` learns that a name is taken."""
        return self.get(likeness=likeness(username or ""))


class Person(AbstractUser):
    likeness = LikenessField(of="username", unique=True)
    wants_mail = models.BooleanField(default=True)

    objects: ClassVar[People] = People()

    class Meta:
        verbose_name_plural = "people"


class Project(models.Model):
    name = models.CharField(max_length=64)
    likeness = LikenessField(of="name", unique=True)
    review = models.CharField(max_length=16, default=Policy.ALWAYS.value)
    second_person = models.BooleanField(default=False, help_text="Whoever corrects a handoff cannot approve it.")
    allow = models.JSONField(default=list, help_text="The verbs that a new task allows, unless it names its own.")
    forbid = models.JSONField(default=list, help_text="The verbs that every new task forbids.")
    budget = models.JSONField(default=dict, help_text="The caps that a new task has, unless it names its own.")
    stall_policy = models.CharField(max_length=16, default=StallPolicy.TELL.value)
    stall_thresholds = models.JSONField(default=dict, help_text="Those that differ from the defaults.")
    remind_minutes = models.PositiveIntegerField(default=240, help_text="From a notification to its reminder. 0: none.")
    has_channels = models.BooleanField(default=False, help_text="So that a write need not look for them.")
    keep_steps_days = models.PositiveIntegerField(null=True, help_text="After their run ends. Empty: for good.")

    def __str__(self) -> str:
        return self.name

    @property
    def thresholds(self) -> Thresholds:
        return Thresholds(**self.stall_thresholds)


class Membership(models.Model):
    """One role of one person in one project."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="memberships")
    person = models.ForeignKey(Person, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=16)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["person", "project", "role"], name="membership_once")]

    def __str__(self) -> str:
        return f"{self.person} as {self.role} of {self.project}"


class Token(models.Model):
    """Only the digest is kept. An agent's token has no person."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="tokens")
    person = models.ForeignKey(Person, models.CASCADE, null=True, related_name="tokens")
    name = models.CharField(max_length=150)
    label = models.CharField(max_length=64, blank=True, help_text="What a person's token is for.")
    role = models.CharField(max_length=16)
    digest = models.CharField(max_length=64, unique=True)
    delegate_only = models.BooleanField(default=False, help_text="It lists and takes work, and reaches no task itself.")
    task = models.ForeignKey(
        "handoffs.Task", models.CASCADE, null=True, related_name="+", help_text="The only one that it reaches."
    )
    taken_with = models.ForeignKey("self", models.CASCADE, null=True, related_name="+", help_text="Revoked with it.")
    form_key = models.CharField(max_length=64, blank=True, help_text="Sending that form again makes no second one.")
    created_by = models.CharField(max_length=150, blank=True, help_text="Empty: the server, or a command on it.")
    created_at = models.DateTimeField()
    expires_at = models.DateTimeField(null=True)
    last_used_at = models.DateTimeField(null=True, help_text="To within some minutes.")
    revoked_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        whose = f"{self.name} as {self.role}" if self.person_id else f"the agent {self.name}"
        return f"token {self.pk}{f' ({self.label})' if self.label else ''} of {whose}"

    def has_expired(self, now: datetime) -> bool:
        return self.expires_at is not None and self.expires_at <= now


class SigninLink(models.Model):
    """Deleted when it is used."""

    person = models.ForeignKey(Person, models.CASCADE, related_name="signin_links")
    digest = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Sign-in link for {self.person}"
