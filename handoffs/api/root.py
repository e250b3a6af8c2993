from functools import cache
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern
from django.views.decorators.http import require_safe
from ninja import NinjaAPI
from ninja.errors import AuthenticationError
from ninja.operation import Operation
from ninja.responses import Response

from handoffs.api import (
    actions,
    audit,
    branches,
    comparison,
    delegations,
    endpoints,
    handoffs,
    problems,
    project,
    purges,
    record_types,
    records,
    retention,
    runs,
    search,
    snapshots,
    sources,
    stalls,
    tasks,
    transcripts,
    trials,
)
from handoffs.api.calls import ParsedAlready, TokenAuth
from handoffs.writes.schemas.base import invalid


class Api(NinjaAPI):
    def validation_error_from_error_contexts(self, error_contexts: list[Any]) -> Any:
        errors = [
            # ninja puts a view's argument name in front of the fields of a body or a group of parameters.
            error | {"loc": error["loc"][1:] if error["loc"][0] in ("body", "page") else error["loc"]}
            for context in error_contexts
            for error in context.pydantic_validation_error.errors(include_url=False, include_input=False)
        ]
        return invalid(errors)

    def get_openapi_operation_id(self, operation: Operation) -> str:
        """Generated clients name their methods after it, so it must not say where the view is kept."""
        return operation.view_func.__name__

    def _get_urls(self) -> list[Any]:
        patterns = super()._get_urls()
        for pattern in patterns:
            if not isinstance(pattern, URLPattern):
                continue
            if pattern.name == "api-root":
                pattern.callback = problems.no_such_route
            elif pattern.name == "openapi-json":
                pattern.callback = problems.explaining_wrong_methods(require_safe(_describe))
            else:
                pattern.callback = problems.explaining_wrong_methods(pattern.callback)
        return patterns


def _describe(request: HttpRequest) -> HttpResponse:
    return HttpResponse(_description(), content_type="application/json")


@cache
def _description() -> bytes:
    """Anyone may ask for it, and it takes most of a second to build."""
    return Response(api.get_openapi_schema()).content


api = Api(
    title="Handoffs",
    version="1",
    description="Errors are RFC 9457 problem documents with a `code`. A POST may carry `Idempotency-Key`, "
    "and an agent names its run in `Handoffs-Run`.",
    urls_namespace="api",
    auth=TokenAuth(),
    parser=ParsedAlready(),
    docs_url=None,
)
_OF_PROJECTS = (project, retention, record_types, endpoints, transcripts, trials)
_OF_TASKS = (records, runs, tasks, sources, comparison, handoffs, actions, delegations, snapshots, search)
_OF_OVERSIGHT = (stalls, audit, branches)
# Routes are tried in turn, so those that agents call all the time come first.
ROUTERS = [module.router for module in (*_OF_TASKS, *_OF_PROJECTS, *_OF_OVERSIGHT, purges)]
for router in ROUTERS:
    api.add_router("", router)
for kind in (Exception, AuthenticationError):
    api.add_exception_handler(kind, problems.from_exception)
