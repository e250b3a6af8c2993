from django.db import models

from handoffs.models.people import Person, Project


class Upload(models.Model):
    """A transcript that was uploaded in the pages. Its file is kept only until it has been read."""

    key = models.CharField(max_length=32, unique=True)
    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    person = models.ForeignKey(Person, models.CASCADE, related_name="+")
    name = models.CharField(max_length=200)
    size = models.PositiveBigIntegerField()
    percent = models.PositiveSmallIntegerField(default=0)
    attempts = models.PositiveIntegerField(default=0)
    due_at = models.DateTimeField(null=True, help_text="When a worker may next take it. Empty once it is over.")
    report = models.JSONField(default=dict, help_text="What was read, and the handoff to review.")
    error = models.TextField(blank=True)
    created_at = models.DateTimeField()

    class Meta:
        indexes = [models.Index(fields=["due_at"], condition=models.Q(due_at__isnull=False), name="upload_due")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return f"/imports/{self.key}/"

    @property
    def is_over(self) -> bool:
        return self.percent == 100 or bool(self.error)
