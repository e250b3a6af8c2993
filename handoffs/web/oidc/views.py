"""Signing in through the OpenID Connect provider, and linking one's account there."""

import logging
from collections.abc import Callable
from functools import wraps

from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET, require_POST

from handoffs.reads import identities as reading
from handoffs.reads.identities import Proof, Provider
from handoffs.rules.refusals import Refusal
from handoffs.web import attempts
from handoffs.web.oidc import failures, newcomers
from handoffs.web.oidc.failures import Failed, Failure
from handoffs.web.sessions import saved_with_session
from handoffs.web.visit import own_path, person_of
from handoffs.writes import identities, limits

logger = logging.getLogger(__name__)
# For the way back from a failure, which does not always bring the errand with it.
_WANTED = "wanted_through_provider"


def context(request: HttpRequest) -> dict[str, Provider | None]:
    return {"signin_provider": reading.provider()}


def _with_provider(view: Callable[[HttpRequest, Provider], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    @wraps(view)
    def served(request: HttpRequest) -> HttpResponse:
        if (provider := reading.provider()) is None:
            raise Refusal("not_found", "This server has no sign-in provider.")
        wanted = own_path(request.POST.get("next") or request.session.pop(_WANTED, ""))
        try:
            return view(request, provider)
        except Failed as failed:
            if cause := str(failed):
                logger.warning("Signing in through %s failed (%s): %.300s", provider.issuer, failed.failure.name, cause)
            return failures.page(request, failed.failure, provider.name, wanted)

    return served


@require_POST
@_with_provider
def start(request: HttpRequest, provider: Provider) -> HttpResponse:
    wanted = own_path(request.POST.get("next", ""))
    response = _leave(request, {"next": wanted})
    request.session[_WANTED] = wanted
    return response


@login_required
@require_POST
@_with_provider
def link(request: HttpRequest, provider: Provider) -> HttpResponse:
    return _leave(request, {"link": str(request.user.pk)})


@login_required
@require_POST
@_with_provider
def unlink(request: HttpRequest, provider: Provider) -> HttpResponse:
    identities.unlink(person_of(request))
    messages.success(request, f"Your {provider.name} account is no longer linked.")
    return redirect("account")


def _leave(request: HttpRequest, errand: dict[str, str]) -> HttpResponse:
    from handoffs.web.oidc import protocol

    limits.ADDRESS.count(attempts.address_of(request))
    onward = protocol.begin(request, errand)
    # Chrome holds every redirect that follows a form to `form-action`, the provider's own included. A page ends that.
    response = render(request, "oidc/leaving.html", {"onward": onward})
    response["Refresh"] = f"0; url={onward}"
    return response


@require_GET
@_with_provider
def callback(request: HttpRequest, provider: Provider) -> HttpResponse:
    from handoffs.web.oidc import protocol

    proof, errand = protocol.finish(request)
    limits.ADDRESS.forgive(attempts.address_of(request))
    if "link" in errand:
        return _link(request, provider, proof, errand["link"])
    if person := reading.person_with(proof):
        with saved_with_session(request):
            login(request, person)
        return attempts.remember_browser(redirect(errand["next"]), person.username)
    if not newcomers.is_invitation(errand["next"]):
        raise Failed(Failure.UNKNOWN)
    with saved_with_session(request):
        newcomers.keep(request, proof, errand["next"])
    return redirect(errand["next"])


def _link(request: HttpRequest, provider: Provider, proof: Proof, begun_by: str) -> HttpResponse:
    if str(request.user.pk) != begun_by:
        raise Failed(Failure.EXPIRED)
    try:
        with saved_with_session(request):
            identities.link(person_of(request), proof)
    except Refusal as refusal:
        messages.error(request, refusal.detail)
    else:
        messages.success(request, f"You can now sign in with {provider.name}.")
    return redirect("account")
