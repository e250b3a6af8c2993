"""What an agent's parts say, as words or as a result. A file is only named: its address is never opened."""

import re
from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel, ConfigDict
from pydantic.alias_generators import to_camel

from handoffs.outbound import untrusted

_FENCE = re.compile(r"^```(?:json)?[ \t\r]*$", re.MULTILINE | re.IGNORECASE)


class Wire(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, populate_by_name=True)


class Part(Wire):
    text: str | None = None
    data: Any = None
    url: str | None = None
    raw: str | None = None
    filename: str | None = None


def text_of(parts: Sequence[Part], between: str = "\n") -> str:
    return between.join(part.text for part in parts if part.text).strip()


def result_of(groups: Sequence[Sequence[Part]]) -> dict[str, Any]:
    """From the parts of each artifact. Data wins, then JSON in the text, and else the text and the files' names."""
    parts = [part for group in groups for part in group]
    # An artifact that was streamed is cut into parts anywhere, even inside a word.
    texts = [text for group in groups if (text := text_of(group, ""))]
    data = [part.data for part in parts if part.data is not None] or _objects_in(texts) or _objects_in(_each(parts))
    if data:
        objects = (value if isinstance(value, dict) else {"data": value} for value in data)
        return {name: item for value in objects for name, item in value.items()}
    files = [_file(part) for part in parts if part.url or part.raw]
    return {name: value for name, value in (("text", "\n\n".join(texts)), ("files", files)) if value}


def _each(parts: Sequence[Part]) -> list[str]:
    return [part.text for part in parts if part.text]


def _objects_in(texts: Sequence[str]) -> list[Any]:
    """A whole text, or a fenced block in it."""
    found = []
    for piece in (piece.strip() for text in texts for piece in _FENCE.split(text)):
        if piece.startswith("{"):
            try:
                found.append(untrusted.load(piece))
            except ValueError:
                continue
    return found


def _file(part: Part) -> dict[str, str]:
    return {name: value for name, value in (("name", part.filename), ("url", part.url)) if value}
