"""Celery's worker and beat as threads of the web process, for the set-up that has no Redis."""

import threading

from celery.beat import Service
from celery.worker import WorkController

from handoffs.config.celery import app


def start_jobs() -> None:
    app.loader.import_default_modules()
    worker = WorkController(app=app, pool_cls="solo", without_gossip=True, without_mingle=True, without_heartbeat=True)
    # Left to itself, the service would keep a schedule file in the folder that the server was started from.
    beat = Service(app, scheduler_cls=app.conf.beat_scheduler)
    threading.Thread(target=worker.start, name="worker", daemon=True).start()
    threading.Thread(target=beat.start, name="beat", daemon=True).start()
