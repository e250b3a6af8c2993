from collections.abc import Iterator
from contextlib import contextmanager

from django.db import models, transaction

from handoffs.models.tasks import Task


class PurgePermit(models.Model):
    """While a transaction holds one, the triggers let it update history.

    It must name a task that cannot exist, and that is checked at commit. So none is ever left behind, or seen by
    another connection.
    """

    task = models.ForeignKey(Task, models.DO_NOTHING, related_name="+", db_index=False)

    class Meta:
        constraints = [models.CheckConstraint(condition=models.Q(task__lt=0), name="purge_permit_never_kept")]

    def __str__(self) -> str:
        return "Permit to purge"

    @classmethod
    @contextmanager
    def held(cls) -> Iterator[None]:
        with transaction.atomic():
            permit = cls.objects.create(task_id=-1)
            yield
            permit.delete()
