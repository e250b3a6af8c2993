import os

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.urls import reverse

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "handoffs.config.settings")
application = get_wsgi_application()
# Loads every view now, rather than during the first request.
reverse("healthz")

if not settings.HANDOFFS_REDIS_URL:
    from handoffs.config.embedded import start_jobs

    start_jobs()
