"""`python -m tests.chain.agents MODULE:FUNCTION SETTINGS`. The settings say nothing of how far the work has got."""

import json
import sys
from importlib import import_module

if __name__ == "__main__":
    module, function = sys.argv[1].split(":")
    getattr(import_module(f"{__package__}.{module}"), function)(**json.loads(sys.argv[2]))
