"""Reads JSON as one value to a line, so that a quotation of the file or of a value is found."""

import json

from handoffs.formats.documents.document import Document, Draft


class _Figure(str):
    """A number as it was written: 12.50 keeps its zero."""


class _Members(list[tuple[str, object]]):
    """An object's keys and values in pairs, repeated keys included."""


def read_json(text: str) -> Document | None:
    """None if the text is not JSON, or is nested too deeply to follow."""
    draft = Draft("json")
    try:
        try:
            value = json.loads(text, parse_int=_Figure, parse_float=_Figure, object_pairs_hook=_Members, strict=False)
        except json.JSONDecodeError:
            return None
        _write(draft, value, path="$", depth=0, before="", after="")
    except RecursionError:
        return None
    return draft.finish()


def _write(draft: Draft, value: object, path: str, depth: int, before: str, after: str) -> None:
    indent = "  " * depth
    if not isinstance(value, list):
        draft.add(path, f"{indent}{before}{_scalar(value)}{after}")
        return
    opening, closing = ("{", "}") if isinstance(value, _Members) else ("[", "]")
    draft.add(path, f"{indent}{before}{opening}")
    for index, item in enumerate(value):
        comma = "," if index < len(value) - 1 else ""
        if isinstance(value, _Members):
            key, member = item
            step = f".{key}" if key.isidentifier() else f"[{json.dumps(key, ensure_ascii=False)}]"
            _write(draft, member, path + step, depth + 1, f'"{key}": ', comma)
        else:
            _write(draft, item, f"{path}[{index}]", depth + 1, "", comma)
    draft.add(path, f"{indent}{closing}{after}")


def _scalar(value: object) -> str:
    if isinstance(value, _Figure):
        return str(value)
    return f'"{value}"' if isinstance(value, str) else json.dumps(value)
