from typing import Annotated, Any

from django.http import HttpResponse
from ninja import Query, Router
from pydantic import Field

from handoffs.api.calls import Request, answer, respond
from handoffs.api.lists import Page, listing
from handoffs.api.replies import Listing, Shape, gives
from handoffs.models import RecordType
from handoffs.reads.record_types import definition_of, get_type, latest_types
from handoffs.rules.record_types import gate_sentences
from handoffs.rules.times import stamp
from handoffs.writes import record_types
from handoffs.writes.schemas.record_types import NewType

router = Router(tags=["record types"])
Version = Annotated[int, Field(ge=1, le=10**9)]


class TypeVersion(Shape):
    name: str
    version: int


class ListedType(TypeVersion):
    author: str
    at: str


class WholeType(ListedType):
    ask_schema: dict[str, Any] | bool
    result_schema: dict[str, Any] | bool
    gates: list[dict[str, Any]]
    gate_sentences: list[str]


def _listed(row: RecordType) -> dict[str, Any]:
    return {"name": row.name, "version": row.version, "author": row.author, "at": stamp(row.created_at)}


@router.get("/types", response=gives(Listing[ListedType]))
def list_types(request: Request, page: Query[Page]) -> HttpResponse:
    """The latest version of each, in the order of their saving."""
    latest = latest_types(request.auth.project_id).defer("definition")
    return respond(request, listing(latest, page, lambda rows: map(_listed, rows)))


@router.get("/types/{name}", response=gives(WholeType))
def read_type(request: Request, name: str, version: Query[Version | None] = None) -> HttpResponse:
    found = get_type(request.auth.project_id, name, version)
    definition = definition_of(found)
    return respond(request, _listed(found) | definition.as_json() | {"gate_sentences": gate_sentences(definition)})


@router.put("/types/{name}", response=gives(TypeVersion, 200, 201))
def define_type(request: Request, name: str, body: NewType = NewType()) -> HttpResponse:
    """The body is the whole type: a part that is left out is empty. Delegations keep the version that they had."""
    return answer(request, record_types.define(request.auth, name, body))
