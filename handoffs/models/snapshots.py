from django.db import models

from handoffs.models.records import Record


class LaterMemory(models.Model):
    """What an agent last had compared with a snapshot, kept for the diff page. No run reads it."""

    snapshot = models.OneToOneField(Record, models.CASCADE, related_name="later_memory")
    text = models.TextField(blank=True)
    author = models.CharField(max_length=150)
    at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Memory after {self.snapshot}"
