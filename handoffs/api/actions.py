from django.http import HttpResponse
from ninja import Router

from handoffs.api import replies
from handoffs.api.calls import Request, answer, caller, no_body
from handoffs.api.replies import gives
from handoffs.writes import actions, receipts
from handoffs.writes.schemas.actions import ActionRequest, Doubt, Receipt

router = Router(tags=["actions"])
_ONE = "/tasks/{task}/actions/{ref}"


@router.post("/tasks/{task}/actions", response=gives(replies.Action, 200, 201, 202))
def request_action(request: Request, task: str, body: ActionRequest) -> HttpResponse:
    """Act only on `go`, which is given once for each attempt."""
    return answer(request, actions.request(caller(request), task, body))


@router.post(f"{_ONE}/approve", response=gives(replies.RecordState))
def approve_action(request: Request, task: str, ref: str) -> HttpResponse:
    no_body(request)
    return answer(request, actions.approve(caller(request), task, ref))


@router.post(f"{_ONE}/decline", response=gives(replies.RecordState))
def decline_action(request: Request, task: str, ref: str) -> HttpResponse:
    no_body(request)
    return answer(request, actions.decline(caller(request), task, ref))


@router.post(f"{_ONE}/receipts", response=gives(replies.RecordState, 201))
def add_receipt(request: Request, task: str, ref: str, body: Receipt) -> HttpResponse:
    return answer(request, receipts.add(caller(request), task, ref, body))


@router.post(f"{_ONE}/unknown", response=gives(replies.RecordState))
def give_up_on_receipt(request: Request, task: str, ref: str, body: Doubt) -> HttpResponse:
    """For a command that was cut short, or ended in a way that proves nothing."""
    return answer(request, receipts.give_up(caller(request), task, ref, body))
