from typing import Literal, NamedTuple


class Finding(NamedTuple):
    status: Literal["ok", "warning", "fault"]
    code: str
    text: str
    remedy: str = ""


def ok(code: str, text: str) -> Finding:
    return Finding("ok", code, text)


def warning(code: str, text: str, remedy: str) -> Finding:
    """Work is still recorded."""
    return Finding("warning", code, text, remedy)


def fault(code: str, text: str, remedy: str) -> Finding:
    return Finding("fault", code, text, remedy)
