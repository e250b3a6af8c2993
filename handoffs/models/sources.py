from django.db import models

from handoffs.models.records import Record
from handoffs.models.tasks import Task


class SourceVersion(models.Model):
    """The text read from one version of a document. Its bytes are in the storage, under their digest."""

    record = models.OneToOneField(Record, models.PROTECT, related_name="source_version")
    task = models.ForeignKey(Task, models.PROTECT, related_name="source_versions", db_index=False)
    name = models.CharField(max_length=200)
    version = models.PositiveIntegerField()
    text = models.TextField(blank=True)
    places = models.JSONField(default=list, help_text="Each an offset in the text, and a label such as page 2.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["task", "name", "version"], name="source_version_once")]

    def __str__(self) -> str:
        return f"{self.name}, version {self.version}"
