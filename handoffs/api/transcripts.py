from django.http import HttpResponse
from ninja import Router

from handoffs.api import replies
from handoffs.api.calls import Request, answer, caller
from handoffs.api.replies import gives
from handoffs.writes import freed_memory, transcripts
from handoffs.writes.change import Reply
from handoffs.writes.schemas.transcripts import PastSteps, TranscriptImport

router = Router(tags=["transcripts"])


@router.post("/transcripts", response=gives(replies.ImportedTranscript, 201))
def import_transcript(request: Request, body: TranscriptImport) -> HttpResponse:
    """Into the active task that already holds this conversation, or else into a new one."""
    return _answer_and_let_go(request, transcripts.into_its_task(caller(request), body))


@router.post("/tasks/{task}/transcripts", response=gives(replies.ImportedTranscript, 201))
def import_transcript_into_task(request: Request, task: str, body: TranscriptImport) -> HttpResponse:
    return _answer_and_let_go(request, transcripts.into_task(caller(request), task, body))


@router.post("/tasks/{task}/runs/{run}/imported-steps", response=gives(replies.Added, 201))
def import_steps(request: Request, task: str, run: str, body: PastSteps) -> HttpResponse:
    """For the run that an import made. A known `id` is passed over, and no budget is charged."""
    return _answer_and_let_go(request, transcripts.add_steps(caller(request), task, run, body.root))


def _answer_and_let_go(request: Request, reply: Reply) -> HttpResponse:
    """Middleware ties a request into a cycle, so an import's batches would pile up until a full collection."""
    for held in ("sent", "_body", "_stream"):
        vars(request).pop(held, None)
    freed_memory.give_back()
    return answer(request, reply)
