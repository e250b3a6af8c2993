"""Tells Word and Excel files from other ZIP archives, and refuses those that unpack to too much."""

import io
import zipfile

from handoffs.formats.documents.detection import damaged, locked, unsupported
from handoffs.formats.documents.document import Document
from handoffs.formats.documents.limits import MAX_UNPACKED_BYTES, too_large

_OTHER_FORMATS = {
    "ppt/presentation.xml": "a PowerPoint file (PPTX)",
    "xl/workbook.bin": "an Excel binary workbook (XLSB)",
    "content.xml": "an OpenDocument file (ODT or ODS)",
    "Index/Document.iwa": "a Pages or Numbers file",
}
_ENCRYPTED = 0x1


def read_office(data: bytes) -> Document:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members, names = archive.infolist(), set(archive.namelist())
        for name, kind in _OTHER_FORMATS.items():
            if name in names:
                raise unsupported(kind)
        is_word = any(name.startswith("word/document") for name in names)
        if not is_word and "xl/workbook.xml" not in names:
            raise unsupported("a ZIP archive")
        if any(member.flag_bits & _ENCRYPTED for member in members):
            raise locked()
        # zipfile gives no more of a member than the size that it declares.
        if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
            raise too_large(f"unpacks to more than {MAX_UNPACKED_BYTES // 2**20} MB")
        if "_rels/.rels" not in names:
            raise damaged()
        if b"purl.oclc.org/ooxml" in archive.read("_rels/.rels"):
            raise unsupported("in the “Strict Open XML” variant of its format")
    if is_word:
        from handoffs.formats.documents.word import read_word

        return read_word(data)

    from handoffs.formats.documents.workbook import read_workbook

    return read_workbook(data)
