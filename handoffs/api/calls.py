"""From a request to a caller, and from a rule's reply to a response."""

import io
import json
from typing import Any, NoReturn

from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from django.http import FileResponse, HttpRequest, HttpResponse
from ninja.parser import Parser
from ninja.security import HttpBearer

from handoffs.models import Task
from handoffs.reads import tasks
from handoffs.reads.actors import Actor
from handoffs.rules.chain import fingerprint
from handoffs.rules.refusals import Invalid, Refusal
from handoffs.writes import limits, presence, tokens
from handoffs.writes.change import Reply
from handoffs.writes.ledger import Caller
from handoffs.writes.retries import Retry

MAX_DEPTH = 50
_TOO_DEEP = {"body": f"JSON is limited to {MAX_DEPTH} levels."}


class Request(HttpRequest):
    auth: Actor
    sent: object


class TokenAuth(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> Actor | None:
        try:
            actor = tokens.authenticate(token.strip())
        except Refusal:
            _count_bad_token(request)
            raise
        if actor:
            limits.API.count(_counted_as(request, actor))
            _refuse_lost_key(request)
            # Django would read the query string in whatever charset the Content-Type names.
            if request.encoding:
                request.encoding = "utf-8"
            # Here, because an error inside ninja's parser would lose its cause.
            request.sent = {} if _is_upload(request) else _read_json(request)  # type: ignore[attr-defined]
        else:
            _count_bad_token(request)
        return actor


class ParsedAlready(Parser):
    def parse_body(self, request: HttpRequest) -> Any:
        return request.sent  # type: ignore[attr-defined]


def _count_bad_token(request: HttpRequest) -> None:
    """After the look-up, so that good tokens at the same address go on working."""
    limits.BAD_TOKENS.count(limits.network_of(request.META.get("REMOTE_ADDR", "")))


def _counted_as(request: HttpRequest, actor: Actor) -> str:
    """The hooks' question before a tool call has a count of its own, so that a stop reaches a limited agent."""
    asks_leave = request.resolver_match is not None and request.resolver_match.url_name == "begin_call"
    return f"{actor.credential} gate" if asks_leave else actor.credential


def _refuse_lost_key(request: HttpRequest) -> None:
    """Granian empties a header that is not ASCII. Taken for no key, it would let a retry have a second effect."""
    if request.method == "POST" and request.META.get("HTTP_IDEMPOTENCY_KEY") == "":
        raise Invalid({"Idempotency-Key": "It is empty, or not in ASCII. Use a key such as a UUID."})


def _is_upload(request: HttpRequest) -> bool:
    return request.method == "PUT" and request.resolver_match is not None and "source" in request.resolver_match.kwargs


def _read_json(request: HttpRequest) -> object:
    try:
        body = request.body
    except RequestDataTooBig:
        raise Refusal("too_large", "A request's body is limited to 5 MB. Send it in parts.") from None
    if not body.strip():
        return {}
    try:
        sent = json.loads(body, parse_constant=_refuse_constant)
    except RecursionError:
        raise Invalid(_TOO_DEEP) from None
    except ValueError as error:
        raise Invalid({"body": f"This is not valid JSON: {error}."}) from None
    level = [sent]
    for _ in range(MAX_DEPTH):
        if not (level := [child for node in level if node for child in _containers_in(node)]):
            return sent
    raise Invalid(_TOO_DEEP)


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not a number")


def _containers_in(node: object) -> list[object]:
    children = node.values() if isinstance(node, dict) else node if isinstance(node, list) else ()
    return [child for child in children if isinstance(child, dict | list)]


def caller(request: Request) -> Caller:
    key = request.headers.get("Idempotency-Key") if request.method == "POST" else None
    retry = Retry(key, request.path, fingerprint(request.sent)) if key else None
    return Caller(request.auth, run=request.headers.get("Handoffs-Run", "").strip(), retry=retry)


def read_task(request: Request, key: str) -> Task:
    if request.headers.get("Handoffs-Run"):
        presence.renew_lease(caller(request), key)
    return tasks.get_task_for(request.auth, key)


def renew_after_refusal(request: Any) -> None:
    """The refused write was rolled back with its renewal, but the run has shown that it is alive."""
    key = request.resolver_match.kwargs.get("task")
    if key and hasattr(request, "auth") and request.headers.get("Handoffs-Run"):
        presence.renew_lease(caller(request), key)


def no_body(request: Request) -> None:
    """For a route that takes no fields."""
    if request.sent != {}:
        raise Invalid({"body": "This route takes no fields."})


def absolute(request: HttpRequest, path: str) -> str:
    return f"{settings.HANDOFFS_URL}{path}" if settings.HANDOFFS_URL else request.build_absolute_uri(path)


def respond(
    request: HttpRequest, body: dict[str, Any], status: int = 200, media: str = "application/json"
) -> HttpResponse:
    if body.get("url", "").startswith("/"):
        body = body | {"url": absolute(request, body["url"])}
    # Compact, because an agent pays for every byte.
    content = json.dumps(body, separators=(",", ":"), ensure_ascii=False).encode(errors="backslashreplace")
    return HttpResponse(content, status=status, content_type=media)


def download(name: str, data: bytes) -> FileResponse:
    """Never a type that a browser would show."""
    return FileResponse(io.BytesIO(data), as_attachment=True, filename=name, content_type="application/octet-stream")


def answer(request: HttpRequest, reply: Reply) -> HttpResponse:
    return respond(request, reply.body, reply.status)
