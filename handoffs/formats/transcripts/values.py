"""Tolerant access to JSON whose shape changes between releases: a value of the wrong type counts as absent."""

import json
import re
from datetime import UTC, datetime
from typing import Any

from handoffs.formats.transcripts.events import Entry
from handoffs.rules.times import stamp

_EXIT_CODE = re.compile(
    r"^(?:\[?(?:(?:The )?(?:Process|Command) (?:exited|finished|completed) with (?:exit )?code|Exit[ _]code[:=]?)"
    r"|<returncode>) ?(-?\d{1,9})\b",
    re.IGNORECASE | re.MULTILINE,
)


def word(value: Any) -> str:
    return value if isinstance(value, str) else ""


def number(value: Any) -> int | None:
    return value if type(value) is int and abs(value) <= 2**32 else None


def mapping(value: Any) -> Entry:
    return value if isinstance(value, dict) else {}


def entries(value: Any) -> list[Entry]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def first_word(entry: Entry, *names: str) -> str:
    return next(filter(None, (word(entry.get(name)) for name in names)), "")


def moment_of(written: str) -> str | None:
    try:
        moment = datetime.fromisoformat(written)
        return stamp(moment.astimezone(UTC)) if moment.tzinfo and moment.year > 2000 else None
    except (ValueError, OverflowError):
        return None


def decoded(value: Any) -> Any:
    """Arguments and results often come as JSON inside a string."""
    if isinstance(value, str) and value.startswith("{"):
        try:
            return json.loads(value, strict=False)
        except (ValueError, RecursionError):
            pass
    return value


def texts(content: Any) -> list[str]:
    """Of a message, which is a string or a list of parts. Images and the like are left out."""
    parts = content if isinstance(content, list) else [content]
    return [text for part in parts if (text := word(part) or word(mapping(part).get("text")))]


def text_of(content: Any) -> str:
    found = texts(content)
    return json.dumps(content, ensure_ascii=False) if mapping(content) and not found else "\n".join(found)


def exit_code_in(output: str) -> int | None:
    """For formats with no field for it. Only at either end, where a harness puts it, and only if they agree."""
    if report := mapping(decoded(output)):
        return exit_code_among(report | mapping(report.get("metadata")))
    ends = (output[:200].partition("\n")[0], output[-200:].rstrip().rpartition("\n")[2])
    codes = {int(found[1]) for line in ends if (found := _EXIT_CODE.match(line))}
    return codes.pop() if len(codes) == 1 else None


def exit_code_among(fields: Entry) -> int | None:
    codes = (number(fields.get(name)) for name in ("exit_code", "exitCode", "returncode", "return_code"))
    return next((code for code in codes if code is not None), None)
