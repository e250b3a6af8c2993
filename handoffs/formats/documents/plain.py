"""Reads the formats that are text already."""

from handoffs.formats.documents.delimited import read_delimited
from handoffs.formats.documents.document import Document, Draft
from handoffs.formats.documents.json_values import read_json


def read_plain(format: str, text: str) -> Document:
    if format == "csv":
        return read_delimited(text)
    if format == "json":
        return read_json(text) or _read_lines("text", text)
    return _read_lines(format, text)


def _read_lines(format: str, text: str) -> Document:
    draft, last = Draft(format), 0
    for number, line in enumerate(text.split("\n"), 1):
        if line and draft.add(f"line {number}", line, gap="\n" if number == last + 1 else "\n\n"):
            last = number
    return draft.finish()
