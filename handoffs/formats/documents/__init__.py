"""The reader of source documents: their text, and where in the file each part of it stands."""

from handoffs.formats.documents.document import Document, place_at
from handoffs.formats.documents.limits import MAX_DOCUMENT_BYTES, MAX_TEXT_CHARACTERS
from handoffs.formats.documents.reader import read_document

__all__ = ["MAX_DOCUMENT_BYTES", "MAX_TEXT_CHARACTERS", "Document", "place_at", "read_document"]
