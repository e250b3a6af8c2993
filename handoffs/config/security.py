"""Reads the variables about the proxy, rate limits and the sign-in provider."""

import ipaddress
from typing import Any
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

from handoffs.config.environment import address, value_of
from handoffs.rules.rates import Rate, parse_rate

_DEFAULT_LIMITS = {
    "API": "30000/1m",
    "BAD_TOKENS": "300/1m",
    "BAD_LINKS": "20/15m",
    "ACCOUNT": "10/15m",
    "ADDRESS": "50/15m",
}
_YEAR = 365 * 24 * 3600
ALLAUTH_APPS = ["allauth.account", "allauth.socialaccount", "allauth.socialaccount.providers.openid_connect"]
ALLAUTH_MIDDLEWARE = ["allauth.account.middleware.AccountMiddleware"]
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


def limits() -> dict[str, Rate | None]:
    rates = {}
    for name, default in _DEFAULT_LIMITS.items():
        try:
            rates[name] = parse_rate(value_of(f"HANDOFFS_LIMIT_{name}") or default)
        except ValueError as error:
            raise ImproperlyConfigured(f"HANDOFFS_LIMIT_{name} must be {error}.") from None
    return rates


def trusted_proxies() -> list[ipaddress.IPv4Network | ipaddress.IPv6Network]:
    try:
        return [ipaddress.ip_network(each) for each in value_of("HANDOFFS_TRUSTED_PROXIES").replace(",", " ").split()]
    except ValueError as error:
        detail = f"HANDOFFS_TRUSTED_PROXIES takes addresses and networks, such as 127.0.0.1,10.0.0.0/24: {error}."
        raise ImproperlyConfigured(detail) from None


def hsts_seconds() -> int:
    given = value_of("HANDOFFS_HSTS_SECONDS") or str(_YEAR)
    if not (given.isascii() and given.isdecimal()):
        raise ImproperlyConfigured("HANDOFFS_HSTS_SECONDS must be a whole number of seconds, or 0 for none.")
    return int(given)


def provider() -> dict[str, Any]:
    """The OpenID Connect provider, as allauth describes an app. Empty if there is none."""
    needed = ["HANDOFFS_OIDC_ISSUER", "HANDOFFS_OIDC_CLIENT_ID", "HANDOFFS_OIDC_CLIENT_SECRET"]
    missing = [variable for variable in needed if not value_of(variable)]
    if missing == needed:
        return {}
    if missing:
        raise ImproperlyConfigured(f"Signing in through a provider also needs {' and '.join(missing)}.")
    issuer = address("HANDOFFS_OIDC_ISSUER", "https", "http").removesuffix("/.well-known/openid-configuration")
    if not (host := urlsplit(issuer).hostname) or (issuer.startswith("http:") and host not in _LOOPBACK):
        raise ImproperlyConfigured("HANDOFFS_OIDC_ISSUER must be an https:// address, unless it is on loopback.")
    return {
        "provider_id": "oidc",
        "name": value_of("HANDOFFS_OIDC_NAME") or host,
        "client_id": value_of("HANDOFFS_OIDC_CLIENT_ID"),
        "secret": value_of("HANDOFFS_OIDC_CLIENT_SECRET"),
        "settings": {"server_url": issuer.rstrip("/"), "oauth_pkce_enabled": True},
    }


def allauth_providers(app: dict[str, Any]) -> dict[str, Any]:
    return {"openid_connect": {"APPS": [app], "provider_class": "handoffs.web.oidc.protocol.Provider"}}
