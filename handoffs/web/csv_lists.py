"""A list that a page shows, as a CSV file. The page's own address gives it, with `format=csv` beside the filters."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from itertools import chain

from django.http import HttpRequest, StreamingHttpResponse
from django.utils.http import content_disposition_header

from handoffs.formats.spreadsheets import csv_pieces
from handoffs.rules import access
from handoffs.rules.refusals import Refusal
from handoffs.rules.times import stamp
from handoffs.web.visit import actors_of


def wants_csv(request: HttpRequest) -> bool:
    return request.GET.get("format") == "csv"


def exportable_projects(request: HttpRequest) -> list[int]:
    """For a list that spans projects. Refuses someone who may export from none."""
    if projects := [project for project, actor in actors_of(request).items() if actor.may(access.EXPORT)]:
        return projects
    raise Refusal("forbidden", access.EXPORT.denial())


def csv_response(name: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> StreamingHttpResponse:
    """`rows` is read while the reply is sent. The caller has checked the right to export."""
    cells = ([_cell(value) for value in row] for row in chain([header], rows))
    response = StreamingHttpResponse(csv_pieces(cells), content_type="text/csv; charset=utf-8")
    response["Content-Disposition"] = content_disposition_header(True, f"{name}.csv") or ""
    return response


def _cell(value: object) -> str:
    if isinstance(value, datetime):
        return stamp(value)
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "" if value is None else str(value)
