"""Tells a document's format from its content. Its name only decides among the text formats."""

import re

from handoffs.formats.binary import refuse_known_binary, unknown_binary
from handoffs.formats.errors import UnreadableFile
from handoffs.formats.text import decode

_IMAGE = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\x00|MM\x00\*|BM....\x00{4}|....ftyp(hei[cx]|mif1|avif)",
    re.DOTALL,
)
# Mail gateways and download scripts leave bytes ahead of the header, which PDF viewers accept.
_LATE_PDF = re.compile(rb"%PDF-\d\.\d.{0,200}?\d\s+\d+\s+obj", re.DOTALL)
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_WEB_PAGE = re.compile(
    r"\s*+(?:<\?xml[^>]*+>\s*+)?(?><!--.*?-->\s*+)*+<(?:!doctype\s+html|html|head|body)[\s>]", re.IGNORECASE | re.DOTALL
)
_MARKUP = re.compile(r"\s*+<(?:table|div|meta|p|h[1-6])[\s>]", re.IGNORECASE)
_BY_EXTENSION = {
    **dict.fromkeys(("csv", "tsv", "tab"), "csv"),
    **dict.fromkeys(("html", "htm", "xhtml"), "html"),
    **dict.fromkeys(("md", "markdown"), "markdown"),
    "json": "json",
}


def binary_format(data: bytes) -> str | None:
    """One of "pdf", "zip" and "image", or None for what may be text. Refuses the other formats that it knows."""
    if _IMAGE.match(data):
        return "image"
    if data.startswith(b"PK\x03\x04"):
        return "zip"
    if data.startswith(b"%PDF-") or _LATE_PDF.search(data[:1300]):
        return "pdf"
    if data.startswith(_OLD_OFFICE):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise locked()
        if "__substg1.0_".encode("utf-16-le") in data:
            raise UnreadableFile(
                "The file is an Outlook message. Add its attachments, or print it to PDF and add that."
            )
    refuse_other_formats(data)
    return None


def refuse_other_formats(data: bytes) -> None:
    """Keeps the note reader's name for the format, but not its advice, which is about notes."""
    try:
        refuse_known_binary(data)
    except UnreadableFile as refusal:
        raise unsupported(str(refusal).removeprefix("The file is ").partition(", a binary format")[0]) from None


def document_text(data: bytes) -> str:
    try:
        return decode(data)
    except UnreadableFile as refusal:
        if str(refusal) == str(unknown_binary()):
            raise unsupported("damaged or in an unknown format") from None
        raise


def text_format(name: str, text: str) -> str:
    named = _BY_EXTENSION.get(name.rpartition(".")[2].strip().lower())
    if _WEB_PAGE.match(text) or (named != "markdown" and _MARKUP.match(text)):
        return "html"
    return named or ("json" if re.match(r"\s*+[\[{]", text) else "text")


def unsupported(kind: str) -> UnreadableFile:
    if kind.endswith("archive"):
        return UnreadableFile(f"The file is {kind}. Unpack it and add the documents inside, one at a time.")
    return UnreadableFile(f"The file is {kind} and cannot be read. Save it as PDF, DOCX or XLSX and add that.")


def locked() -> UnreadableFile:
    return UnreadableFile("The file is protected by a password. Save a copy without the password and add that.")


def damaged() -> UnreadableFile:
    return UnreadableFile("The file is damaged or incomplete. Download or save it again, or ask for a new copy.")
