"""In no layer, since the command and the server both begin with it."""

import gc


class Loading:
    """Modules and classes last as long as the process, so the garbage collector need not look at them, now or later.

    It is a class so that a hook need not import `contextlib`.
    """

    def __enter__(self) -> None:
        gc.disable()

    def __exit__(self, *error: object) -> None:
        gc.freeze()
        gc.enable()
