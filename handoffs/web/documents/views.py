"""A task's documents: their versions, uploading and withdrawing, and the claims that a new version puts in doubt."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.csrf import csrf_exempt, csrf_protect
from django.views.decorators.http import require_http_methods

from handoffs.reads import citations, review, sources
from handoffs.rules import access
from handoffs.rules.kinds import Basis, Status
from handoffs.rules.refusals import Refusal
from handoffs.web.claims import Claim
from handoffs.web.documents import uploading
from handoffs.web.documents.downloads import version_at
from handoffs.web.passages import passages_of
from handoffs.web.visit import Visit, caller, paged, visit
from handoffs.writes import sources as writing

_CLAIMS_A_PAGE = 10
_ROOM_FOR_THE_FORM = 100_000


@csrf_exempt
@login_required
@require_http_methods(["GET", "HEAD", "POST"])
def page(request: HttpRequest, task: str) -> HttpResponse:
    """The check against forgery reads the whole upload, so it comes after the check of its size."""
    here, declared = visit(request, task), request.headers.get("Content-Length", "")
    try:
        writing.require_within_limit(int(declared[:18]) - _ROOM_FOR_THE_FORM if declared.isdecimal() else 0)
    except Refusal as refusal:
        form, documents = uploading.UploadForm(), sources.documents_of(here.task)
        form.offer(documents)
        return _show(request, here, documents, form, refusal.status, too_large=refusal.detail)
    return _take_or_show(request, here)


@csrf_protect
def _take_or_show(request: HttpRequest, here: Visit) -> HttpResponse:
    documents = sources.documents_of(here.task)
    form = uploading.UploadForm(request.POST, request.FILES) if request.method == "POST" else uploading.UploadForm()
    form.offer(documents)
    status = 422 if form.is_bound else 200
    if form.is_valid():
        try:
            outcomes = uploading.save(caller(request, here.actor), here.task, form)
        except Refusal as refusal:
            form.add_refusal(refusal)
            status = refusal.status
        else:
            for level, wanted in ((messages.SUCCESS, True), (messages.ERROR, False)):
                messages.add_message(request, level, " ".join(told for told, well in outcomes if well == wanted))
            return redirect("documents", here.task.key)
    return _show(request, here, documents, form, status)


def _show(
    request: HttpRequest,
    here: Visit,
    documents: uploading.Documents,
    form: uploading.UploadForm,
    status: int,
    too_large: str = "",
) -> HttpResponse:
    counts = citations.claims_by_document(here.task)
    doubted = paged(request, citations.needing_review(here.task), _CLAIMS_A_PAGE)
    reviews = []
    for record, fact in zip(doubted, review.facts_of(list(doubted), timezone.now()), strict=True):
        passages = passages_of(record, documents.get(fact.fields.get("source", ""), ()))
        reviews.append((Claim(fact), passages, fact.fields["basis"] == Basis.STATED))
    context = {
        "task": here.task,
        "actor": here.actor,
        "place": "documents",
        "documents": [(latest, earlier, counts.get(name, 0)) for name, (latest, *earlier) in documents.items()],
        "page": doubted,
        "reviews": reviews,
        "form": form,
        "too_large": too_large,
        "may_attest": here.actor.may(access.ATTEST),
    }
    return render(request, "documents/page.html", context, status=status)


@login_required
@require_http_methods(["GET", "POST"])
def withdraw(request: HttpRequest, task: str, ref: str) -> HttpResponse:
    here = visit(request, task)
    version = version_at(here.task, ref)
    name = version.text
    if version.superseded_by:
        messages.error(request, f"Nothing was withdrawn: {name} has a newer version. Look at that one first.")
    elif version.status == Status.WITHDRAWN or not version.live:
        messages.success(request, f"{name} is withdrawn.")
    elif request.method == "POST":
        writing.withdraw(caller(request, here.actor), here.task.key, name)
        messages.success(request, f"{name} is withdrawn.")
    else:
        claims = citations.claims_by_document(here.task).get(name, 0)
        return render(request, "documents/withdraw.html", {"task": here.task, "version": version, "claims": claims})
    return redirect("documents", here.task.key)
