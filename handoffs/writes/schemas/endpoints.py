"""Registering an A2A agent."""

import re
from typing import Annotated

import httpx
from pydantic import AfterValidator, Field

from handoffs.writes.schemas.base import Input

_PLAIN = re.compile(r"[!-~]+")
_HOST = re.compile(r"[\w.:-]+")


def _address(url: str) -> str:
    """Read by the library that will call it, so that the two cannot disagree about the host."""
    try:
        parsed = httpx.URL(url)
        usable = parsed.scheme in ("http", "https") and _HOST.fullmatch(parsed.host) and not parsed.fragment
    except (httpx.InvalidURL, ValueError):
        usable = False
    if not usable or not _PLAIN.fullmatch(url) or not (parsed.port is None or 0 < parsed.port < 65536):
        raise ValueError(
            "Give the agent's JSON-RPC address with http:// or https://, such as https://agents.example.com/a2a."
        )
    if parsed.path.startswith("/.well-known/"):
        raise ValueError("This is the agent's card. Give the JSON-RPC address that the card names.")
    if parsed.userinfo:
        raise ValueError("Leave the user and password out of the address. A credential goes in the token.")
    return url


def _bearer(token: str) -> str:
    if not _PLAIN.fullmatch(token):
        raise ValueError("Give the token alone: ASCII with no spaces, and without the word Bearer.")
    return token


class NewEndpoint(Input):
    url: Annotated[str, Field(max_length=2000), AfterValidator(_address)]
    token: Annotated[str, Field(max_length=8000), AfterValidator(_bearer)] | None = Field(
        None,
        repr=False,
        description="Sent as a bearer token. Left out, the same address keeps its own; null removes it.",
    )
