"""Reads CSV, whichever delimiter the spreadsheet program chose."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from handoffs.formats.documents.document import Document, Draft, row_text
from handoffs.formats.documents.limits import MAX_DOCUMENT_BYTES
from handoffs.formats.errors import UnreadableFile

# On a tie the earlier wins: commas also stand in figures and sentences.
_DELIMITERS = "\t;|,"
_EXCEL_HINT = re.compile(r'"?sep=([^\w\n"])"?[,;\t]*\n', re.IGNORECASE)
_SAMPLE_CHARACTERS = 64_000
_SAMPLE_ROWS = 200


def read_delimited(text: str) -> Document:
    csv.field_size_limit(MAX_DOCUMENT_BYTES)
    if hint := _EXCEL_HINT.match(text):
        delimiter, text = hint[1], text[hint.end() :]
    else:
        delimiter = max(_DELIMITERS, key=lambda candidate: _fit(text[:_SAMPLE_CHARACTERS], candidate))
    draft = Draft("csv")
    # An unclosed quotation mark would swallow the rows after it, and this last one with them.
    rows = _rows(f"{text}\n\x00", delimiter)
    for number, row in enumerate(rows, 1):
        if row and row != ["\x00"] and row[-1].endswith("\x00"):
            raise UnreadableFile(
                f"Row {number} opens a quotation mark that never closes, so the file may be cut off. "
                "Save it again as CSV or XLSX and add that."
            )
        draft.add(f"row {number}", row_text(row))
    return draft.finish()


def _rows(text: str, delimiter: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)


def _fit(sample: str, delimiter: str) -> int:
    """How many rows this delimiter cuts into the same number of cells. csv.Sniffer trips on title rows."""
    if delimiter == "," and _only_in_figures(sample):
        return 0
    widths = Counter(len(row) for row in islice(_rows(sample, delimiter), _SAMPLE_ROWS) if len(row) > 1)
    return max(widths.values(), default=0)


def _only_in_figures(sample: str) -> bool:
    """As in one column of prices under a heading. The heading of a real table would hold a comma too."""
    return "," not in sample.lstrip().partition("\n")[0] and not re.search(r"(?<!\d),|,(?!\d)", sample)
