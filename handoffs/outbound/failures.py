"""The ways a call fails, by what each proves. Each holds a sentence that names neither address nor credential."""


class CallFailed(Exception):
    """The other side may have acted on the call."""

    def __init__(self, why: str, said: str = "") -> None:
        super().__init__(why)
        self.said = said  # its own words, kept apart from ours


class NotSent(CallFailed):
    """No connection was made, so nothing left."""


class Rejected(CallFailed):
    """The other side said that it will not act on the call."""


class NoSuchTask(Rejected):
    pass


class TooLarge(CallFailed):
    pass
