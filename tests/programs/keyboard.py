"""An agent program as a person meets it, in a terminal of a private tmux server."""

import subprocess
import time
from contextlib import contextmanager, suppress

from tests.programs.programs import is_isolated
from tests.support.services import eventually

# A line break that follows other keys at once is taken for part of a paste.
PAUSE_BEFORE_ENTER = 1
PRESSES = 20


class Keyboard:
    def __init__(self, program, name):
        self.program, self.socket = program, program.home / name

    def tmux(self, *words):
        command = ["tmux", "-u", "-S", str(self.socket), *words]
        place = {"env": self.program.env, "cwd": self.program.folder, "stdin": subprocess.DEVNULL}
        return subprocess.run(command, capture_output=True, text=True, check=True, **place).stdout

    @property
    def screen(self):
        return self.tmux("capture-pane", "-p")

    def until(self, condition):
        try:
            eventually(condition, seconds=120)
        except AssertionError:
            raise AssertionError(self.screen) from None

    def enter(self, text, until):
        """Enter is pressed again while nothing comes of it, since the first may only accept a completion."""
        self.tmux("send-keys", "-l", text)
        self.until(lambda: text in self.screen)
        time.sleep(PAUSE_BEFORE_ENTER)
        for _ in range(PRESSES):
            self.tmux("send-keys", "Enter")
            with suppress(AssertionError):
                return eventually(until, seconds=6)
        raise AssertionError(self.screen)


@contextmanager
def keyboard_of(program, name="tmux", launcher=(), trust_hooks=False):
    assert is_isolated(), "An agent program runs only where loopback is the only network."
    keyboard = Keyboard(program, name)
    command = [*launcher, program.executable, *program.interactively()]
    keyboard.tmux("new-session", "-d", "-x", "200", "-y", "60", *command)
    try:
        if trust_hooks:
            keyboard.until(lambda: "2. Trust all" in keyboard.screen)
            keyboard.enter("2", lambda: "2. Trust all" not in keyboard.screen)
        keyboard.until(lambda: program.ready in keyboard.screen)
        yield keyboard
    finally:
        keyboard.tmux("kill-server")
