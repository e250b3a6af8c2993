import logging
from typing import Any

from celery import beat
from django.conf import settings

logger = logging.getLogger(__name__)


class Scheduler(beat.Scheduler):
    """Keeps no schedule file, and logs one line, not a traceback, for each second that Redis is away."""

    def apply_entry(self, entry: beat.ScheduleEntry, producer: Any = None) -> None:
        try:
            self.apply_async(entry, producer=producer, advance=False)
        except beat.SchedulingError as error:
            logger.warning("%s", error)
            return
        if settings.HANDOFFS_REDIS_URL:
            # Beat answers no ping, so a health check looks at the age of this file.
            (settings.HANDOFFS_HOME / "beat-alive").touch()
