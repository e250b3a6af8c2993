from django.db import models

from handoffs.models.people import Project


class RecordType(models.Model):
    """One version of what a delegation asks and must answer. An edit is a new row, so open work keeps its terms."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="record_types", db_index=False)
    name = models.CharField(max_length=64)
    version = models.PositiveIntegerField()
    # Not a JSONField: PostgreSQL would reorder the properties that a person wrote.
    definition = models.TextField(help_text="JSON: ask_schema, result_schema and gates.")
    author = models.CharField(max_length=150)
    created_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "name", "version"], name="record_type_version_once")]

    def __str__(self) -> str:
        return f"{self.name}, version {self.version}"
