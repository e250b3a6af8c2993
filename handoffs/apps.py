from typing import Any

from django.apps import AppConfig
from django.db import connections
from django.db.models.signals import post_migrate, pre_migrate


def _lift_triggers(using: str, plan: list[Any], **kwargs: Any) -> None:
    from handoffs.models import search_triggers, triggers

    if plan:
        search_triggers.remove(connections[using])
        triggers.remove(connections[using])


def _finish_schema(using: str, **kwargs: Any) -> None:
    from handoffs.models import search_triggers, statistics, triggers

    search_triggers.install(connections[using])
    triggers.install(connections[using])
    statistics.install(connections[using])


class HandoffsConfig(AppConfig):
    name = "handoffs"
    default_auto_field = "django.db.models.BigAutoField"

    def ready(self) -> None:
        import handoffs.config.celery  # noqa: F401  Writes wake workers through the default Celery app.

        pre_migrate.connect(_lift_triggers, sender=self)
        post_migrate.connect(_finish_schema, sender=self)
