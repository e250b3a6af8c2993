"""`handoffs` with no search index: no triggers, and so nothing for the job to do."""

import sys

from handoffs.cli.main import main
from handoffs.config.startup import load_django

# Outside the guard, for the server's worker process too.
load_django()
from handoffs.models import search_triggers  # noqa: E402

search_triggers.install = lambda connection: None
if __name__ == "__main__":
    sys.exit(main())
