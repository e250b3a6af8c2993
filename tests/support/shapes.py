"""Holds every reply that a test receives against the shape that the OpenAPI description gives for it."""

from functools import cache

from django.urls import resolve
from pydantic import TypeAdapter


@cache
def operations():
    """By method and path, such as ("GET", "/tasks/{task}")."""
    from handoffs.api.root import ROUTERS

    return {
        (method, path.replace("{path:", "{")): operation
        for router in ROUTERS
        for path, view in router.path_operations.items()
        for operation in view.operations
        for method in operation.methods
    }


@cache
def _shape(method, path, status):
    from handoffs.api.replies import Problem

    if status >= 400:
        return TypeAdapter(Problem)
    return TypeAdapter(operations()[method, path].response_models[status].model_fields["response"].annotation)


def check_shape(response):
    request, status = response.wsgi_request, response.status_code
    path = resolve(request.path_info).route.removeprefix("api/v1").replace("<", "{").replace(">", "}")
    path = path.replace("{path:", "{")
    if status < 400 and "Content-Disposition" in response:
        assert 200 in operations()[request.method, path].openapi_extra["responses"]
        return
    assert response["Content-Type"] == ("application/problem+json" if status >= 400 else "application/json")
    if path != "/openapi.json" or status >= 400:
        _shape(request.method, path, status).validate_json(response.content, strict=True)
