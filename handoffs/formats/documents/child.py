"""The process that reads one file: a JSON line and the bytes on standard input, JSON on standard output."""

import contextlib
import json
import logging
import math
import sys
import warnings

from handoffs.formats.documents.detection import binary_format, damaged, document_text, text_format
from handoffs.formats.documents.document import Document
from handoffs.formats.documents.limits import MAX_TEXT_CHARACTERS, too_large
from handoffs.formats.documents.plain import read_plain
from handoffs.formats.errors import UnreadableFile


def extract(name: str, data: bytes) -> Document:
    """Reads in this process, with no bound on time or memory. Loads only the library that the format needs."""
    match binary_format(data):
        case "pdf":
            from handoffs.formats.documents.pdf import read_pdf

            return read_pdf(data)
        case "zip":
            from handoffs.formats.documents.office import read_office

            return read_office(data)
    return _extract_text(name, data)


def _extract_text(name: str, data: bytes) -> Document:
    # Only a web page can be much longer than its text. No encoding takes more than four bytes to a character.
    if len(data) > 4 * MAX_TEXT_CHARACTERS and text_format(name, document_text(data[:4096])) != "html":
        raise too_large(f"holds more than {MAX_TEXT_CHARACTERS:,} characters of text")
    text = document_text(data)
    if (format := text_format(name, text)) != "html":
        return read_plain(format, text)

    from handoffs.formats.documents.web_page import read_web_page

    return read_web_page(data, text)


def _limit(seconds: float, memory: int) -> None:
    if sys.platform == "win32":
        return
    import resource

    # The processor limit ends a child whose parent has died.
    limits = {resource.RLIMIT_AS: memory, resource.RLIMIT_CPU: math.ceil(seconds) + 1, resource.RLIMIT_CORE: 0}
    for kind, most in limits.items():
        # Refused where the limit is already lower, and for memory on macOS.
        with contextlib.suppress(ValueError, OSError):
            resource.setrlimit(kind, (most, most))


def main() -> None:
    name, seconds, memory = json.loads(sys.stdin.buffer.readline())
    data = sys.stdin.buffer.read()
    # The parsers complain once for each flaw, and the parent would have to hold all of it.
    logging.disable()
    warnings.simplefilter("ignore")
    _limit(seconds, memory)
    try:
        reply = vars(extract(name, data))
    except UnreadableFile as refusal:
        reply = {"refusal": str(refusal)}
    except MemoryError:
        reply = {"refusal": str(too_large("needs too much memory to read"))}
    except ImportError:
        raise
    except Exception:
        # A broken file can make a parser raise anything.
        reply = {"refusal": str(damaged())}
    sys.stdout.write(json.dumps(reply))


if __name__ == "__main__":
    main()
