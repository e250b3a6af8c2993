from django.db import models

from handoffs.models.people import Project


class Endpoint(models.Model):
    """Never moved: a new address is a new row, so that work keeps going to the one that it was made for."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="endpoints", db_index=False)
    name = models.CharField(max_length=64)

    def __str__(self) -> str:
        return self.name
