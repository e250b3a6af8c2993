import sys

from django.core.exceptions import DisallowedHost, RequestDataTooBig
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.views import defaults

from handoffs.reads.outages import outage_behind
from handoffs.rules.refusals import Outage, RateLimited, Refusal

_OUTAGES = {
    "database_unavailable": "The database is away",
    "disk_full": "The disk is full",
    "storage_unavailable": "The file storage cannot be used",
}


def _page(request: HttpRequest, status: int, heading: str, detail: str, task: str = "") -> HttpResponse:
    return render(request, "error.html", {"heading": heading, "detail": detail, "task": task}, status=status)


def refused(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    if refusal.code == "not_found":
        return not_found(request, refusal)
    if isinstance(refusal, Outage):
        return _outage(refusal)
    if isinstance(refusal, RateLimited):
        response = render(request, "limited.html", {"detail": refusal.detail}, status=refusal.status)
        response["Retry-After"] = refusal.seconds
        return response
    if refusal.code == "forbidden" and request.method == "GET":
        task = request.resolver_match.kwargs.get("task", "") if request.resolver_match else ""
        return _page(request, refusal.status, "This page needs another role", refusal.detail, task)
    heading = "This step has expired" if refusal.code == "step_expired" else "That was not done"
    return _page(request, refusal.status, heading, refusal.detail)


def _outage(outage: Outage) -> HttpResponse:
    """Without the request, since the page's header would ask the database who is signed in."""
    page = render_to_string("error.html", {"heading": _OUTAGES[outage.code], "detail": outage.detail})
    return HttpResponse(page, status=outage.status, headers={"Retry-After": outage.seconds})


def server_error(request: HttpRequest) -> HttpResponse:
    outage = outage_behind(sys.exception())
    return _outage(outage) if outage else defaults.server_error(request)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _page(request, 404, "Page not found", "It does not exist, or belongs to a project that you are not in.")


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, DisallowedHost):
        detail = "This server does not answer to that name. Set HANDOFFS_URL or HANDOFFS_ALLOWED_HOSTS to allow it."
        return HttpResponse(detail, status=400, content_type="text/plain")
    if isinstance(exception, RequestDataTooBig):
        return _page(request, 413, "That is too large", "A form is limited to 5 MB. Nothing was saved.")
    return _page(request, 400, "That could not be read", "Go back, reload the page and try again.")


def upload_too_large(request: HttpRequest) -> HttpResponse:
    detail = "A transcript is limited to 500 MB, and a document to 50 MB. Nothing was saved."
    return _page(request, 413, "That is too large", detail)


def expired_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    # Granian empties a header that is not ASCII, and our cookies share theirs with other applications on the host.
    if request.META.get("HTTP_COOKIE") == "":
        detail = (
            "Nothing was saved. Another site at this address or domain has set a cookie that this server cannot read. "
            "Clear your browser's cookies for it, or use a private window."
        )
        return _page(request, 403, "Another site's cookie is in the way", detail)
    return _page(request, 403, "That form has expired", "Nothing was saved. Go back, reload the page and try again.")
