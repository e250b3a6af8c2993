"""Which limits an attempt to sign in is counted against."""

import secrets

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from handoffs.rules.names import likeness
from handoffs.writes import limits

_KNOWN, _KNOWN_SECONDS = "handoffs_known", 365 * 24 * 3600


def address_of(request: HttpRequest) -> str:
    return limits.network_of(request.META.get("REMOTE_ADDR", ""))


def count_bad_link(request: HttpRequest) -> None:
    """Only after the look-up, so that a good link always works. Its 256 bits are what keeps it from being guessed."""
    limits.BAD_LINKS.count(address_of(request))


def count_password(request: HttpRequest, name: str) -> None:
    for limit, who in _limits_of_password(request, name):
        limit.count(who)


def forgive_password(request: HttpRequest, name: str) -> None:
    for limit, who in _limits_of_password(request, name):
        limit.forgive(who)


def remember_browser(response: HttpResponse, name: str) -> HttpResponse:
    """It gets a count of its own for this person, so that nobody else's guesses can lock them out."""
    options = {"max_age": _KNOWN_SECONDS, "httponly": True, "samesite": "Lax", "secure": settings.SESSION_COOKIE_SECURE}
    response.set_signed_cookie(_KNOWN, secrets.token_hex(8), salt=_salt(name), **options)
    return response


def _limits_of_password(request: HttpRequest, name: str) -> list[tuple[limits.Limit, str]]:
    if browser := request.get_signed_cookie(_KNOWN, "", salt=_salt(name), max_age=_KNOWN_SECONDS):
        return [(limits.ACCOUNT, f"browser {browser}")]
    return [(limits.ADDRESS, address_of(request)), (limits.ACCOUNT, f"name {likeness(name)}")]


def _salt(name: str) -> str:
    return f"known to {likeness(name)}"
