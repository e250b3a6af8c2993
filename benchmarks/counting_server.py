"""`handoffs`, with a header on each reply that says how many queries it took."""

import sys
from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.db import connection

from handoffs.cli.main import main
from handoffs.config.startup import load_django


def count_queries(respond: Callable[[Any], Any]) -> Callable[[Any], Any]:
    def counting(request: Any) -> Any:
        queries = 0

        def count(execute: Callable[..., Any], *arguments: Any) -> Any:
            nonlocal queries
            queries += 1
            return execute(*arguments)

        with connection.execute_wrapper(count):
            response = respond(request)
        response["Queries"] = queries
        return response

    return counting


# Outside the guard, for the server's worker process too.
load_django()
settings.MIDDLEWARE.insert(0, f"{__name__}.count_queries")
if __name__ == "__main__":
    sys.exit(main())
