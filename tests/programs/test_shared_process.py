"""Several Codex terminals at once, whose conversations all run in one background process."""

import pytest

from tests.cli.shell import runs_of
from tests.hooks.terminal import records
from tests.programs.keyboard import keyboard_of
from tests.programs.programs import PlainCodex
from tests.programs.replies import Reply
from tests.support.server import HANDOFFS

LIVE, CLEARED = ("live", ""), ("ended", "The conversation was cleared.")


def say(keyboard, text, goal):
    """Returns once the model has answered a request that holds the goal."""
    model, answer = keyboard.program.model, f"I have read {len(text)} letters."
    model.play(*[Reply(answer)] * 5)
    keyboard.enter(text, lambda: answer in keyboard.screen)
    keyboard.until(lambda: "to interrupt" not in keyboard.screen)
    assert any(goal in request.text for request in model.requests)


def clear(keyboard):
    keyboard.enter("/clear", lambda: "I have read" not in keyboard.screen and keyboard.program.ready in keyboard.screen)


@pytest.mark.parametrize("agent", [PlainCodex], indirect=True)
def test_the_terminals_keep_apart(shell, agent):
    first, second, third = (shell.begin(f"Mend the {what}.", review="never") for what in ("rows", "sums", "dates"))

    with keyboard_of(agent, "one", ["env", f"HANDOFFS_TASK={first.id}"], trust_hooks=True) as one:
        say(one, "Begin.", "Mend the rows.")
        clear(one)
        say(one, "Carry on.", "Mend the rows.")
        assert runs_of(first) == [CLEARED, LIVE]

        with keyboard_of(agent, "two") as two:
            say(two, "What is a monad?", "monad")
            assert "this conversation is not bound" in two.screen
            say(two, f"$handoffs {second.id}", "Mend the sums.")
            clear(one)
            one.enter("Now the docs.", lambda: "your prompt is held" in one.screen)
            say(one, f"$handoffs {first.id}", "Now the docs.")

        with keyboard_of(agent, "three", [HANDOFFS, "start", "--task", third.id, "--"]) as three:
            say(three, "Start here.", "Mend the dates.")
            assert records(third, "prompt", "text") == [("Start here.",)]

    assert (runs_of(first), runs_of(second)) == ([CLEARED, CLEARED, LIVE], [LIVE])
