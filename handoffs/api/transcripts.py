from django.http import HttpResponse
from ninja import Router

from handoffs.api import replies
from handoffs.api.calls import Request, answer, caller
from handoffs.api.replies import gives
from handoffs.writes import transcripts
from handoffs.writes.schemas.transcripts import PastSteps, TranscriptImport

router = Router(tags=["transcripts"])


@router.post("/transcripts", response=gives(replies.ImportedTranscript, 201))
def import_transcript(request: Request, body: TranscriptImport) -> HttpResponse:
    """Into the active task that already holds this conversation, or else into a new one."""
    return answer(request, transcripts.into_its_task(caller(request), body))


@router.post("/tasks/{task}/transcripts", response=gives(replies.ImportedTranscript, 201))
def import_transcript_into_task(request: Request, task: str, body: TranscriptImport) -> HttpResponse:
    return answer(request, transcripts.into_task(caller(request), task, body))


@router.post("/tasks/{task}/runs/{run}/imported-steps", response=gives(replies.Added, 201))
def import_steps(request: Request, task: str, run: str, body: PastSteps) -> HttpResponse:
    """For the run that an import made. A known `id` is passed over, and no budget is charged."""
    reply = transcripts.add_steps(caller(request), task, run, body.root)
    _let_go_of_body(request)
    return answer(request, reply)


def _let_go_of_body(request: Request) -> None:
    """Middleware ties a request into a cycle, so an import's batches would pile up until a full collection."""
    for held in ("sent", "_body", "_stream"):
        vars(request).pop(held, None)
