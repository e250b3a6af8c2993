"""Small PDF, Word and Excel files. The same input gives the same bytes."""

import io
import re
import zipfile

from docx import Document
from openpyxl import Workbook
from PIL import Image
from reportlab.lib.utils import ImageReader, simpleSplit
from reportlab.pdfgen.canvas import Canvas

SAVED_AT = re.compile(rb"(<dcterms:(?:created|modified)[^>]*>)[^<]*")


def pdf(*pages: str, encrypt=None) -> bytes:
    """One page for each text, with long lines wrapped. Its font has the Windows-1252 characters."""
    out = io.BytesIO()
    canvas = Canvas(out, invariant=True, encrypt=encrypt)
    for page in pages:
        text = canvas.beginText(50, 790)
        text.setFont("Helvetica", 10)
        for line in simpleSplit(page, "Helvetica", 10, 495):
            text.textLine(line)
        canvas.drawText(text)
        canvas.showPage()
    canvas.save()
    return out.getvalue()


def scan(stamp: str = "") -> bytes:
    """A PDF whose only page is a picture."""
    out = io.BytesIO()
    canvas = Canvas(out, invariant=True)
    canvas.drawImage(ImageReader(Image.linear_gradient("L")), 0, 0, 595, 842)
    if stamp:
        canvas.drawString(50, 20, stamp)
    canvas.save()
    return out.getvalue()


def docx(*paragraphs: str, table=None) -> bytes:
    """The paragraphs, then the table, which is a list of rows."""
    document = Document()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    if table:
        grid = document.add_table(len(table), max(map(len, table)))
        for row, values in zip(grid.rows, table, strict=True):
            for cell, value in zip(row.cells, values, strict=False):
                cell.text = str(value)
    return saved(document)


def xlsx(sheets) -> bytes:
    """From {sheet name: rows}. A cell is a value, or a value and its number format as a tuple."""
    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row, values in enumerate(rows, 1):
            for column, value in enumerate(values, 1):
                cell = sheet.cell(row, column)
                if isinstance(value, tuple):
                    cell.value, cell.number_format = value
                else:
                    cell.value = value
    return saved(book)


def saved(document) -> bytes:
    """A python-docx document or an openpyxl workbook, without the time of saving."""
    out = io.BytesIO()
    document.save(out)
    parts = unzipped(out.getvalue())
    parts["docProps/core.xml"] = SAVED_AT.sub(rb"\g<1>2026-01-01T00:00:00Z", parts["docProps/core.xml"])
    return zipped(parts)


def unzipped(data: bytes) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(parts) -> bytes:
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, content in parts.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return out.getvalue()
