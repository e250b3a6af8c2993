"""A transcript's bytes as text, a piece at a time."""

import codecs
import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import BinaryIO, TextIO

Progress = Callable[[float], None]


def encoding_of(start: bytes) -> str:
    """JSON starts with an ASCII character, whose zero bytes show the encoding even without a byte-order mark."""
    if start.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    return {(True, False): "utf-16-be", (False, True): "utf-16-le"}.get(
        (start[:1] == b"\0", start[1:2] == b"\0"), "utf-8-sig"
    )


@contextmanager
def text_of_file(file: BinaryIO) -> Iterator[TextIO]:
    """From its start. The file stays open."""
    file.seek(0)
    encoding = encoding_of(file.read(4))
    file.seek(0)
    text = io.TextIOWrapper(file, encoding=encoding, errors="replace")
    try:
        yield text
    finally:
        text.detach()
