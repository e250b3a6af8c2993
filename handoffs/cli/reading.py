"""Text and JSON too long for an argument, from a file or from standard input."""

import json
import sys
from collections import Counter
from contextlib import suppress
from typing import Any, NoReturn

from handoffs.cli.parsing import BadUsage
from handoffs.client import Problem
from handoffs.client.limits import MAX_BODY

JSON_GIVEN = "JSON|@FILE|-"


def read_text(path: str, most: int) -> str:
    """`-` is standard input. `most` is in bytes of UTF-8, and nothing is ever cut to fit it."""
    name = _name(path)
    # UTF-32 takes four bytes for one, and four for its mark. An endless stream is not read to its end.
    room = 4 * most + 4
    data = _read(path, room + 1)
    text = _decoded(name, data) if len(data) <= room else None
    if text is None or len(text.encode()) > most:
        raise Problem("too_large", f"{name} is over the limit of {most // 1_000_000} MB. Shorten it.", 413)
    return text


def _name(path: str) -> str:
    return "Standard input" if path == "-" else path


def _read(path: str, size: int) -> bytes:
    try:
        if path == "-":
            return sys.stdin.buffer.read(size) if sys.stdin else b""
        with open(path, "rb") as file:
            return file.read(size)
    except OSError as error:
        raise Problem("unreadable_file", f"{_name(path)} cannot be read: {error.strerror}.") from None


def _decoded(name: str, data: bytes) -> str:
    # UTF-8 is kept to the character, which `decode` would tidy. With NULs in it, it is UTF-16 or no text.
    if b"\0" not in data:
        with suppress(UnicodeDecodeError):
            return data.decode("utf-8-sig")
    from handoffs.formats.errors import UnreadableFile
    from handoffs.formats.text import decode

    try:
        return decode(data)
    except UnreadableFile:
        raise Problem("unreadable_file", f"{name} holds no plain text. Save it as UTF-8 text.") from None


def json_given(flag: str, value: str) -> dict[str, Any]:
    if value == "-" or value.startswith("@"):
        return read_json(value.removeprefix("@"))
    return _object(flag, value, "To read a file, give @FILE.")


def read_json(path: str) -> dict[str, Any]:
    return _object(_name(path), read_text(path, MAX_BODY), "Mend it, and try again.")


def _object(name: str, text: str, remedy: str) -> dict[str, Any]:
    try:
        value = json.loads(text, object_pairs_hook=_each_key_once, parse_constant=_no_number)
    except RecursionError:
        raise BadUsage(f"{name} is nested too deeply. Flatten it.") from None
    except json.JSONDecodeError as error:
        found = f"at {text[error.pos : error.pos + 20]!r}" if text[error.pos :].strip() else "where it ends"
        cause = f"{error.msg} on line {error.lineno}, {found}" if text.strip() else "it is empty"
        raise BadUsage(f"{name} is not valid JSON: {cause}. {remedy}") from None
    except ValueError as error:
        raise BadUsage(f"{name} is not valid JSON: {error}. {remedy}") from None
    if not isinstance(value, dict):
        raise BadUsage(f'{name} must be a JSON object, such as {{"total": 12}}.')
    return value


def _each_key_once(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Python would keep the last, and the server would never hear of the other."""
    for key, times in Counter(key for key, _ in pairs).items():
        if times > 1:
            raise ValueError(f"an object has the key {key!r} {times} times")
    return dict(pairs)


def _no_number(word: str) -> NoReturn:
    raise ValueError(f"{word} is not a number")
