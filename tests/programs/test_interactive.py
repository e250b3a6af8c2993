"""A person at the keyboard."""

from tests.cli.shell import approve, runs_of
from tests.programs.keyboard import keyboard_of
from tests.programs.replies import Reply


def test_the_binding_survives_a_clear_and_the_held_prompt_goes_through_once_approved(shell, agent):
    task = shell.begin()
    agent.model.play(*[Reply("Understood.")] * 5)

    with keyboard_of(agent) as keyboard:
        keyboard.enter(f"{agent.slash_command} {task.id}", lambda: "Understood." in keyboard.screen)
        keyboard.until(lambda: "to interrupt" not in keyboard.screen)
        task.add("constraint", "Leave the header alone.")
        keyboard.enter("/clear", lambda: "Understood." not in keyboard.screen and agent.ready in keyboard.screen)
        agent.model.play()
        keyboard.enter("Now the docs.", lambda: "Your prompt is held." in keyboard.screen)
        assert (f"/tasks/{task.id}/handoffs/2/" in keyboard.screen, agent.model.requests) == (True, [])

        text = approve(task, 2)["text"].strip()
        keyboard.enter(" Go ahead.", lambda: any(text in request.text for request in agent.model.requests))

    assert any(text in request.text and "Now the docs." in request.text for request in agent.model.requests)
    assert runs_of(task)[0] == ("ended", "The conversation was cleared.")
