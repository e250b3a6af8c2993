"""Naming a secret that is to be erased. It is the one text that is not masked."""

from typing import Annotated

from pydantic import AfterValidator, Field

from handoffs.rules.secrets.erasing import SHORTEST
from handoffs.rules.secrets.marks import lacks_a_secret
from handoffs.writes.schemas.base import MAX_TEXT, Input


def _erasable(given: str) -> str:
    text = given.strip().replace("\r\n", "\n")
    if len(" ".join(text.split())) < SHORTEST:
        raise ValueError(
            f"Give at least {SHORTEST} characters, since fewer would be found in other words too. "
            "Add what stands beside a short secret, as in pin=4821."
        )
    if lacks_a_secret(text):
        raise ValueError("This holds the mark of a secret that is gone already. Give only the text that is left.")
    return text


class Purge(Input):
    text: Annotated[str, Field(max_length=MAX_TEXT), AfterValidator(_erasable)] = Field(
        repr=False, description="Exactly as it was written. Spaces around it do not count."
    )
    preview: bool = Field(False, description="Only counts.")
