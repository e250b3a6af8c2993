"""Chooses the reader for a file, and where it runs."""

from handoffs.formats.documents.detection import binary_format, document_text, text_format
from handoffs.formats.documents.document import Document
from handoffs.formats.documents.isolation import read_in_child
from handoffs.formats.documents.limits import MAX_DOCUMENT_BYTES, too_large
from handoffs.formats.documents.plain import read_plain

# Below this, reading plain text costs less than starting a process.
_SMALL_BYTES = 100_000


def read_document(name: str, data: bytes) -> Document:
    """The file's text and places. Raises UnreadableFile if it is damaged, locked, unsupported or past a limit."""
    if len(data) > MAX_DOCUMENT_BYTES:
        raise too_large(f"is larger than {MAX_DOCUMENT_BYTES // 1_000_000} MB")
    format = binary_format(data)
    if format == "image":
        return Document("image", "", [], ["the image"])
    if format is None and len(data) <= _SMALL_BYTES:
        text = document_text(data)
        if (format := text_format(name, text)) != "html":
            return read_plain(format, text)
    return read_in_child(name, data)
