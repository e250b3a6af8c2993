"""Asking to act on the outside world, and saying how it came out."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from handoffs.writes.schemas.base import Input, Path, Prose, Refs, Text, Title, Verb, When


def _exact(verb: str) -> str:
    if "*" in verb:
        raise ValueError("An action has one verb, such as mail.send. Only a permission takes a wildcard.")
    return verb


ExactVerb = Annotated[Verb, AfterValidator(_exact)]
Attempt = Annotated[int, Field(ge=1, description="The one that it is about, so that it cannot settle a later one.")]


class ActionRequest(Input):
    key: Title = Field(description="Names the deed, so that asking again does not do it again.")
    verb: ExactVerb
    text: Text
    target: Path | None = None
    command: Text | None = Field(None, description="What will be run. An approval covers this very command.")
    check: Prose | None = Field(None, description="How to look at the outcome without acting.")
    timeout: When = "10m"
    routine: bool = Field(False, description="Such as a push: once it is settled, a later one takes its line.")
    again: bool = Field(False, description="A deliberate repeat: a confirmed key gets a new action.")


class Receipt(Input):
    outcome: Literal["confirmed", "failed"]
    text: Text
    evidence: Refs = []
    attempt: Attempt | None = None


class Doubt(Input):
    text: Text = Field(description="What was seen, such as: killed by signal 15.")
    attempt: Attempt | None = None
