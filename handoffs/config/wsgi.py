import os

import django
from django.conf import settings
from django.urls import reverse

from handoffs.config.bodies import Handler
from handoffs.loading import Loading

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "handoffs.config.settings")
with Loading():
    django.setup(set_prefix=False)
    application = Handler()
    # Loads every view now, rather than during the first request.
    reverse("healthz")

if not settings.HANDOFFS_REDIS_URL:
    from handoffs.config.embedded import start_jobs

    start_jobs()
