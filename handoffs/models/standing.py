from django.db import models

from handoffs.models.people import Project


class StandingRule(models.Model):
    """A constraint or decision that each new task of the project starts with."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="standing_rules")
    kind = models.CharField(max_length=16)
    text = models.TextField()
    why = models.TextField(blank=True)
    paths = models.JSONField(default=list)
    author = models.CharField(max_length=150)
    created_at = models.DateTimeField()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.text
