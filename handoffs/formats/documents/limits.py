"""What one document may cost."""

from handoffs.formats.errors import UnreadableFile

MAX_DOCUMENT_BYTES = 50_000_000
MAX_TEXT_CHARACTERS = 5_000_000
MAX_PLACES = 200_000
MAX_PAGES = 2_000
MAX_UNPACKED_BYTES = 200 * 1024 * 1024
MAX_MEMORY_BYTES = 1024 * 1024 * 1024
MAX_SECONDS = 60
MAX_READERS = 2


def too_large(cause: str) -> UnreadableFile:
    return UnreadableFile(f"The file {cause}. Save only the pages or sheets that matter, and add that file.")
