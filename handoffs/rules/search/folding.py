"""Text without case, accents or width, and the way back to the text as it was written."""

import re
import unicodedata

_ACCENT = re.compile("[\u0300-\u036f]")
# Unicode does not take these apart into a letter and a mark.
_STROKED = str.maketrans("øłđħı", "oldhi")


class _Folded(dict[int, str]):
    """A character at a time: normalising a whole text takes quadratic time on a long run of marks."""

    def __missing__(self, code: int) -> str:
        folded = _ACCENT.sub("", unicodedata.normalize("NFKD", chr(code)).casefold()).translate(_STROKED)
        if code <= 0xFFFF:
            self[code] = folded
        return folded


_FOLDED = _Folded()


def fold(text: str) -> str:
    return text.lower() if text.isascii() else text.translate(_FOLDED)


def unfolded_offset(text: str, offset: int) -> int:
    """Where in the text that character is which gives this place in `fold(text)`."""
    start, end = 0, len(text) + 1
    while end - start > 1:
        middle = (start + end) // 2
        length = len(fold(text[start:middle]))
        if length <= offset:
            start, offset = middle, offset - length
        else:
            end = middle
    return start
