"""Reads a Word file as it stands with every tracked change accepted.

It walks the XML, because python-docx's own text leaves out insertions, content controls, text boxes and footnotes.
"""

import io
from collections.abc import Iterator
from typing import Any

from docx.opc.part import Part, XmlPart
from docx.oxml.parser import parse_xml
from docx.package import Package

from handoffs.formats.documents.document import Document, Draft, raised, row_text

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
# A fallback repeats a text box for older programs.
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_LEFT_OUT = {f"{_W}del", f"{_W}moveFrom", f"{_W}pPr", f"{_W}rPr", _FALLBACK}
_CHARACTERS = {f"{_W}tab": "\t", f"{_W}ptab": "\t", f"{_W}br": "\n", f"{_W}cr": "\n", f"{_W}noBreakHyphen": "-"}
_LXML_OUT_OF_MEMORY = 2
_PICTURES = ("{*}blip", "{*}imagedata")


def read_word(data: bytes) -> Document:
    try:
        return _read(Package.open(io.BytesIO(data)).main_document_part)
    except SyntaxError as error:
        if getattr(error, "code", None) == _LXML_OUT_OF_MEMORY:
            raise MemoryError from None
        raise


def _read(main: Part) -> Document:
    draft = Draft("docx")
    _add_body(draft, _root(main))
    for kind in ("header", "footer"):
        for text in dict.fromkeys(_text(root).strip() for root in _related(main, kind)):
            draft.add(kind, text)
    for kind in ("footnote", "endnote"):
        notes = (note for root in _related(main, f"{kind}s") for note in _find(root, kind))
        # The others are the rule above the notes.
        for number, note in enumerate((note for note in notes if note.get(f"{_W}type", "normal") == "normal"), 1):
            draft.add(f"{kind} {number}", _text(note).strip())
    document = draft.finish()
    return document if document.text or document.unread else Document("docx", "", [], ["the document"])


def _add_body(draft: Draft, root: Any) -> None:
    paragraphs = tables = pictures = 0
    for block in _find(root, "p", "tbl", "altChunk"):
        if block.tag == f"{_W}altChunk":
            draft.skip(f"an embedded file after paragraph {paragraphs}")
        elif block.tag == f"{_W}tbl":
            tables += 1
            for number, row in enumerate(_rows(block), 1):
                draft.add(f"table {tables}, row {number}", row)
        elif draft.add(f"paragraph {paragraphs + 1}", _text(block).strip()):
            paragraphs += 1
        elif next(block.iter(*_PICTURES), None) is not None:
            pictures += 1
            draft.skip(f"picture {pictures}")


def _root(part: Part) -> Any:
    return part.element if isinstance(part, XmlPart) else parse_xml(part.blob)


def _related(main: Part, kind: str) -> list[Any]:
    links = (link for link in main.rels.values() if link.reltype.endswith(f"/{kind}") and not link.is_external)
    return [_root(link.target_part) for link in links]


def _find(parent: Any, *names: str) -> Iterator[Any]:
    """The outermost elements of these names, through whatever wraps them."""
    tags = [_W + name for name in names]
    for child in parent:
        if child.tag in tags:
            yield child
        elif child.tag not in _LEFT_OUT:
            yield from _find(child, *names)


def _rows(table: Any) -> Iterator[str]:
    for row in _find(table, "tr"):
        if row.find(f"{_W}trPr/{_W}del") is None:
            yield row_text(_text(cell) for cell in _find(row, "tc"))


def _text(element: Any) -> str:
    tag = element.tag
    if tag == f"{_W}t":
        return element.text or ""
    if tag in _CHARACTERS:
        return _CHARACTERS[tag]
    if tag == f"{_W}tbl":
        return "".join(f"{row}\n" for row in _rows(element))
    if tag in _LEFT_OUT:
        return ""
    text = "".join(map(_text, element))
    if tag == f"{_W}r":
        return _as_shown(text, element.find(f"{_W}rPr"))
    if tag == f"{_W}txbxContent":
        return f"\n{text}"
    return f"{text}\n" if tag == f"{_W}p" else text


def _as_shown(text: str, properties: Any) -> str:
    if properties is None:
        return text
    settings = {setting.tag: setting.get(f"{_W}val", "1") for setting in properties}
    if settings.get(f"{_W}vanish") in ("1", "true", "on"):
        return ""
    return raised(text) if settings.get(f"{_W}vertAlign") == "superscript" else text
