from typing import Any

from django.http import HttpResponse
from ninja import Query, Router
from pydantic import Field

from handoffs.api.calls import Request, no_body, respond
from handoffs.api.lists import Page, listing
from handoffs.api.replies import Listing, Shape, gives
from handoffs.models import Endpoint
from handoffs.reads import endpoints as reading
from handoffs.rules import access
from handoffs.writes import endpoints
from handoffs.writes.schemas.endpoints import NewEndpoint

router = Router(tags=["endpoints"])
_ONE = "/endpoints/{endpoint}"


class Registered(Shape):
    name: str
    url: str | None = Field(None, description="For admins only.")
    has_token: bool | None = Field(None, description="For admins only. The token itself is never given back.")


def _shown(request: Request, endpoint: Endpoint) -> dict[str, Any]:
    if not request.auth.may(access.REGISTER_ENDPOINTS):
        return {"name": endpoint.name}
    return {"name": endpoint.name, "url": endpoint.url, "has_token": bool(endpoint.token)}


@router.get("/endpoints", response=gives(Listing[Registered]))
def list_endpoints(request: Request, page: Query[Page]) -> HttpResponse:
    """A delegation to one of these names is sent by the server, over A2A."""
    found = reading.current(request.auth.project_id)
    return respond(request, listing(found, page, lambda rows: (_shown(request, row) for row in rows)))


@router.get(_ONE, response=gives(Registered))
def get_endpoint(request: Request, endpoint: str) -> HttpResponse:
    return respond(request, _shown(request, reading.get_endpoint(request.auth.project_id, endpoint)))


@router.put(_ONE, response=gives(Registered, 200, 201))
def register_endpoint(request: Request, endpoint: str, body: NewEndpoint) -> HttpResponse:
    """Open delegations keep going to the address that they were made for."""
    saved, created = endpoints.register(request.auth, endpoint, body)
    return respond(request, _shown(request, saved), 201 if created else 200)


@router.delete(_ONE, response=gives(Registered))
def remove_endpoint(request: Request, endpoint: str) -> HttpResponse:
    """Its open delegations fail, and are cancelled at the agent."""
    no_body(request)
    return respond(request, {"name": endpoints.remove(request.auth, endpoint).name})
