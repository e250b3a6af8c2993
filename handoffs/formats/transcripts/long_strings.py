"""Takes the middle out of very long JSON strings as they stream past, so that no parser ever holds one whole."""

import re
from collections.abc import Iterable, Iterator

# Far more than is ever stored of one text, so that secrets are masked well before the cut is reached.
KEPT = 200_000
_INSIDE = r'(?>[^"\\]++|\\u[0-9a-fA-F]{4}|\\u(?=.{4})|\\[^u])*+'
_UP_TO_AN_OPEN_STRING = re.compile(rf'(?>[^"]++|"{_INSIDE}")*+', re.DOTALL)
_REST_OF_STRING = re.compile(_INSIDE, re.DOTALL)
_GAP = r"\n[a very long text was cut here]\n"


def shortened(chunks: Iterable[str]) -> Iterator[str]:
    """No piece ends inside a string, unless the input does."""
    source, rest = iter(chunks), ""
    for chunk in source:
        rest += chunk
        while True:
            end = _end_of(_UP_TO_AN_OPEN_STRING, rest, 0)
            if end:
                yield rest[:end]
            rest = rest[end:]
            if len(rest) <= KEPT:
                break
            string, rest = _long_string(rest, source)
            yield string
    if rest:
        yield rest


def _long_string(start: str, source: Iterator[str]) -> tuple[str, str]:
    """Reads on to the closing quote. Returns the string with both its ends, and what follows it."""
    end = _end_of(_REST_OF_STRING, start, 1)
    head, rest = start[:end], start[end:]
    gap, before, last = "", "", ""
    for chunk in source:
        rest += chunk
        end = _end_of(_REST_OF_STRING, rest, 0)
        if len(last) >= KEPT // 2:
            gap, before, last = _GAP if before else gap, last, ""
        last, rest = last + rest[:end], rest[end:]
        if rest.startswith('"'):
            return f'{head}{gap}{before}{last}"', rest[1:]
    return head, ""


def _end_of(pattern: re.Pattern[str], text: str, start: int) -> int:
    found = pattern.match(text, start)
    return found.end() if found else start
