"""Reads the values that an Excel workbook showed when it was last saved."""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import Any

from openpyxl import load_workbook
from openpyxl.utils.escape import unescape

from handoffs.formats.documents.cell_values import as_shown
from handoffs.formats.documents.document import Document, Draft, row_text

# Programs other than Excel may save a formula without working it out.
_NO_RESULT = re.compile(rb"<(?:\w+:)?f\b[^<>]*+(?:>[^<]*+</(?:\w+:)?f)?>\s*+(?!<(?:\w+:)?v>[^<])(?:<|$)")


def read_workbook(data: bytes) -> Document:
    draft = Draft("xlsx")
    formulas = _open(data, results=False) if _may_lack_results(data) else None
    for sheet in _open(data, results=True).worksheets:
        name = f"sheet {sheet.title}" + ("" if sheet.sheet_state == "visible" else " (hidden)")
        formula_rows = _rows(formulas[sheet.title]) if formulas else None
        has_text = lacks_results = False
        for number, row in enumerate(_rows(sheet), 1):
            if formula_rows:
                lacks_results |= any(map(_lacks_result, row, next(formula_rows)))
            if row:
                has_text |= draft.add(f"{name}, row {number}", row_text(map(_cell_text, row)))
        if lacks_results:
            draft.skip(f"{name}, formulas saved without their results")
        elif not has_text:
            draft.skip(name)
    return draft.finish()


def _open(data: bytes, results: bool) -> Any:
    return load_workbook(io.BytesIO(data), read_only=True, data_only=results, keep_links=False)


def _rows(sheet: Any) -> Iterator[Any]:
    # Some programs declare a sheet to be one cell, and others a million rows.
    sheet.reset_dimensions()
    return iter(sheet.iter_rows())


def _cell_text(cell: Any) -> str:
    if cell.value is None:
        return ""
    return unescape(cell.value) if isinstance(cell.value, str) else as_shown(cell.value, _number_format(cell))


def _number_format(cell: Any) -> str:
    try:
        return cell.number_format or "General"
    except IndexError:
        # The cell names a style that the file lacks.
        return "General"


def _may_lack_results(data: bytes) -> bool:
    """Spares most workbooks a second reading."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return any(_NO_RESULT.search(archive.read(name)) for name in archive.namelist() if "worksheets/" in name)


def _lacks_result(result: Any, formula: Any) -> bool:
    # A formula that gave an empty text has the type "str".
    return bool(formula.data_type == "f" and result.value is None and result.data_type != "str")
