class Problem(Exception):
    """A call that did not succeed. `status` is the server's HTTP status, or None if the fault was found here."""

    def __init__(self, /, code: str, detail: str, status: int | None = None, **extra: object) -> None:
        super().__init__(detail)
        self.code = code
        self.detail = detail
        self.status = status
        self.extra = extra

    @property
    def document(self) -> dict[str, object]:
        """As RFC 9457 has it."""
        status = {"status": self.status} if self.status else {}
        return {**status, "code": self.code, "detail": self.detail, **self.extra}

    @property
    def in_doubt(self) -> bool:
        """The change may have been saved all the same."""
        return bool(self.extra.get("in_doubt")) or (self.status or 0) >= 500

    @property
    def is_passing(self) -> bool:
        """The same call may succeed later: the server is restarting, failing or busy."""
        return self.code == "unreachable" or self.status == 429 or (self.status or 0) >= 500
