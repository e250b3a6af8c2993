"""Names the files that people pick by mistake, from their first bytes: extensions mislead."""

import re

from handoffs.formats.errors import UnreadableFile

_SAVE_AS_TEXT = "Save or copy its text as a .md or .txt file and import that."
_TYPE_IT = "Put the note's words in a .md or .txt file and import that."
_UNPACK = "Unpack it and import the note inside."

_SIGNATURES = (
    (rb"%PDF-", "a PDF document", _SAVE_AS_TEXT),
    (rb"\{\\rtf", "an RTF document", _SAVE_AS_TEXT),
    (rb"\xd0\xcf\x11\xe0", "an old Office document (DOC, XLS or PPT)", _SAVE_AS_TEXT),
    (rb"PK\x03\x04.*word/", "a Word document (DOCX)", _SAVE_AS_TEXT),
    (rb"PK\x03\x04.*xl/work", "an Excel workbook (XLSX)", _SAVE_AS_TEXT),
    (rb"PK\x03\x04.*ppt/", "a PowerPoint file (PPTX)", _SAVE_AS_TEXT),
    (rb"PK\x03\x04.*opendocument", "an OpenDocument file", _SAVE_AS_TEXT),
    (rb"PK(\x03\x04|\x05\x06)", "a ZIP archive", _UNPACK),
    (rb"\x1f\x8b", "a gzip archive", _UNPACK),
    (rb"\x89PNG", "a PNG image", _TYPE_IT),
    (rb"\xff\xd8\xff", "a JPEG image", _TYPE_IT),
    (rb"GIF8[79]a", "a GIF image", _TYPE_IT),
    (rb"RIFF....WEBP", "a WebP image", _TYPE_IT),
    (rb"SQLite format 3\x00", "an SQLite database", _TYPE_IT),
)


def refuse_known_binary(data: bytes) -> None:
    for signature, name, remedy in _SIGNATURES:
        if re.match(signature, data, re.DOTALL):
            raise UnreadableFile(f"The file is {name}, a binary format and not plain text. {remedy}")


def unknown_binary() -> UnreadableFile:
    return UnreadableFile(f"The file holds binary data, not text. {_TYPE_IT}")
