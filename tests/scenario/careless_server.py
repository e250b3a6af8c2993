"""`handoffs` with its check for stale results switched off, to show that the scenario would notice."""

import sys

from handoffs.cli.main import main
from handoffs.config.startup import load_django


def switch_off():
    from handoffs.writes.results import _Judge

    careful = _Judge.refusal

    def careless(judge, draft, ref):
        refusal = careful(judge, draft, ref)
        return None if refusal and refusal.code == "stale_result" else refusal

    _Judge.refusal = careless


# Outside the guard, for the server's worker process too.
load_django()
switch_off()
if __name__ == "__main__":
    sys.exit(main())
