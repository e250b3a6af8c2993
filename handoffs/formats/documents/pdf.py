"""Reads a PDF's text layer, page by page."""

import io
import re
import unicodedata

from pypdf import PageObject, PdfReader
from pypdf.errors import LimitReachedError
from pypdf.generic import DictionaryObject

from handoffs.formats.documents.detection import damaged, locked
from handoffs.formats.documents.document import Document, Draft
from handoffs.formats.documents.limits import MAX_PAGES, too_large

# What a font with no table of its letters comes out as.
_NO_LETTER = re.compile("[\x00-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
# A scanner adds a date or a page number as text, and the rest is still a picture.
_LONGEST_STAMP = 60


def read_pdf(data: bytes) -> Document:
    try:
        return _read_pages(_open(data))
    except LimitReachedError:
        raise too_large("unpacks to far more than a document should") from None


def _open(data: bytes) -> PdfReader:
    try:
        reader = PdfReader(io.BytesIO(data[data.index(b"%PDF-") :]))
    except NotImplementedError:
        # Encrypted for a certificate, or by a rights-management product.
        raise locked() from None
    if reader.is_encrypted and not reader.decrypt(""):
        raise locked()
    if len(reader.pages) > MAX_PAGES:
        raise too_large(f"has more than {MAX_PAGES:,} pages")
    return reader


def _read_pages(reader: PdfReader) -> Document:
    draft, broken = Draft("pdf"), 0
    for number, page in enumerate(reader.pages, 1):
        try:
            text = _page_text(page)
            scanned = len(text) <= _LONGEST_STAMP and _has_drawing(page)
        except (MemoryError, LimitReachedError):
            raise
        except Exception:
            # One broken page does not cost the others.
            text, scanned, broken = "", False, broken + 1
        if not draft.add(f"page {number}", text, gap="\n\n") or scanned:
            draft.skip(f"page {number}")
    if broken == len(reader.pages):
        raise damaged()
    return draft.finish()


def _page_text(page: PageObject) -> str:
    text = page.extract_text().translate(_LIGATURES)
    if len(_NO_LETTER.findall(text)) * 3 > len(text):
        text = ""
    return "\n".join([text.strip(), *_filled_fields(page)]).strip()


def _filled_fields(page: PageObject) -> list[str]:
    """What was typed into a form, or onto the page, is kept beside the page's text."""
    lines = []
    for reference in page.annotations or []:
        annotation = reference.get_object()
        if not isinstance(annotation, DictionaryObject):
            continue
        if annotation.get("/Subtype") == "/FreeText" and "/Contents" in annotation:
            lines.append(str(annotation["/Contents"]))
        elif annotation.get("/Subtype") == "/Widget":
            value = annotation.get_inherited("/V")
            if isinstance(value, str) and value not in ("", "/Off"):
                lines.append(f"{annotation.get_inherited('/T', 'Field')}: {value.removeprefix('/')}")
    return lines


def _has_drawing(page: PageObject) -> bool:
    return bool(page.get_inherited("/Resources", {}).get("/XObject"))
