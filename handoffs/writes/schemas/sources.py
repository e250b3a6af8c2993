"""The names of documents."""

from typing import Annotated

from pydantic import AfterValidator, Field

from handoffs.reads.sources import clean_name
from handoffs.writes.schemas.base import Input

_LONGEST = 200


def _name(given: str) -> str:
    name = clean_name(given)
    if len(name) > _LONGEST:
        raise ValueError(f"The limit is {_LONGEST} characters.")
    if not name.isprintable():
        raise ValueError("A document's name cannot hold line breaks or invisible characters.")
    if {"", ".", ".."} & set(name.split("/")):
        raise ValueError("Give a name such as offer.pdf or offers/alder.pdf.")
    return name


SourceName = Annotated[str, Field(max_length=_LONGEST), AfterValidator(_name)]


class Upload(Input):
    name: SourceName
    filename: SourceName | None = None
