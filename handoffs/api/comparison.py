from typing import Any

from django.http import HttpResponse, HttpResponseBase
from django.utils import timezone
from ninja import Router

from handoffs.api import replies
from handoffs.api.calls import Request, answer, caller, download, read_task, respond
from handoffs.api.replies import gives
from handoffs.reads import comparison
from handoffs.rules.comparison import Cell
from handoffs.writes import cells
from handoffs.writes.schemas.records import Attestation

router = Router(tags=["comparison"])


def _cell(cell: Cell) -> dict[str, Any]:
    reading = cell.reading
    return {
        "subject": reading.subject,
        "ref": cell.criterion.ref,
        "verdict": cell.verdict,
        "field": reading.field,
        "value": reading.value,
        "claims": [claim.ref for claim in reading.claims],
        "confirmed_by": reading.confirmed_by or None,
        "why": cell.why or None,
    }


@router.get("/tasks/{task}/comparison", response=gives(replies.Comparison))
def get_comparison(request: Request, task: str) -> HttpResponse:
    table = comparison.comparison_of(read_task(request, task), timezone.now())
    body = {
        "eligible": table.eligible,
        "cells": [_cell(cell) for candidate in table.candidates for cell in candidate.cells],
        "rules": [{"ref": criterion.ref, **criterion.fields["rule"]} for criterion in table.criteria],
        "fields": [*table.ruled_fields, *table.other_fields],
    }
    return respond(request, body)


@router.get("/tasks/{task}/comparison/export", response=gives(None), openapi_extra=replies.GIVES_FILE)
def export_comparison(request: Request, task: str, format: comparison.Spreadsheet = "csv") -> HttpResponseBase:
    return download(*comparison.export(read_task(request, task), timezone.now(), format))


@router.post("/tasks/{task}/comparison/cells", response=gives(replies.RecordState, 201))
def attest_cell(request: Request, task: str, body: Attestation) -> HttpResponse:
    """Corrects or attests a cell. To confirm the agent's reading instead, confirm its claim."""
    return answer(request, cells.attest(caller(request), task, body))
