"""The product's settings, on a scratch data folder. HANDOFFS_TEST_DATABASE=postgresql switches the database."""

import atexit
import os
import shutil
import tempfile

from tests.support import services

# A developer's own server, token and data must never be touched by a test.
for variable in [name for name in os.environ if name.startswith("HANDOFFS_") and not name.startswith("HANDOFFS_TEST_")]:
    del os.environ[variable]
os.environ["HANDOFFS_HOME"] = tempfile.mkdtemp(prefix="handoffs-tests-")
atexit.register(shutil.rmtree, os.environ["HANDOFFS_HOME"], ignore_errors=True)
if services.ON_POSTGRESQL:
    os.environ["HANDOFFS_DATABASE_URL"] = services.POSTGRESQL_URL

from handoffs.config.settings import *  # noqa: E402, F403
from handoffs.config.settings import DATABASES, HANDOFFS_HOME  # noqa: E402

if services.ON_POSTGRESQL:
    DATABASES["default"]["TEST"] = {"NAME": f"handoffs_test_{os.getpid()}", "CHARSET": "UTF8", "TEMPLATE": "template0"}
    # The races hold twenty connections at once.
    DATABASES["default"]["OPTIONS"]["pool"]["max_size"] = 25
else:
    # A file, not memory, so that threads have connections and locks of their own.
    DATABASES["default"]["TEST"] = {"NAME": str(HANDOFFS_HOME / "test.sqlite3")}

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
