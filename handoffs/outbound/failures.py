"""The ways a call fails, by what each proves. Each holds a sentence that names neither address nor credential."""


class CallFailed(Exception):
    """The other side may have acted on the call."""


class NotSent(CallFailed):
    """No connection was made, so nothing left."""


class Rejected(CallFailed):
    """The other side said that it will not act on the call."""


class NoSuchTask(Rejected):
    pass


class TooLarge(CallFailed):
    pass
