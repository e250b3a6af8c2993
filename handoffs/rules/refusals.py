"""The one way to say no: a code for programs, and a sentence that tells a person what to do next."""

from typing import Any

_HTTP_STATUS = {
    "unauthenticated": 401,
    "forbidden": 403,
    "not_permitted": 403,
    "not_found": 404,
    "method_not_allowed": 405,
    "too_large": 413,
    "invalid": 422,
    "gate_failed": 422,
    "key_reused": 422,
    "server_error": 500,
}


class Refusal(Exception):
    def __init__(self, code: str, detail: str, **extra: Any) -> None:
        super().__init__(detail)
        self.code = code
        self.detail = detail
        self.extra = extra

    @property
    def status(self) -> int:
        return _HTTP_STATUS.get(self.code, 409)


class RecordedRefusal(Refusal):
    """What the write did before it refused belongs on record, and is committed."""


class Invalid(Refusal):
    def __init__(self, errors: dict[str, str], code: str = "invalid") -> None:
        detail = " ".join(f"{field}: {message}" for field, message in errors.items())
        super().__init__(code, detail, errors=[{"field": f, "message": m} for f, m in errors.items()])
        self.errors = errors
