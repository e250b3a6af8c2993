"""Conversations of several terminals in one Codex process."""

import copy
import os
import time
import uuid

import pytest

from tests.cli.shell import GOAL, runs_of

LIVE, CLEARED = ("live", ""), ("ended", "The conversation was cleared.")


@pytest.fixture
def conversation(terminal):
    """Makes one, as `/clear` or a new terminal does. Hooks hear of it only at its first prompt."""
    process = terminal("codex", shown_as=["codex", "app-server", "--listen", "unix://"])

    def make(**variables):
        made = copy.copy(process)
        random = int.from_bytes(os.urandom(7))
        made.session = str(uuid.UUID(int=int(time.time() * 1000) << 80 | 7 << 76 | 2 << 62 | random))
        made.env = process.env | variables
        return made

    return make


def first_prompt(conversation, text, source="startup"):
    started = conversation.start(source)
    answer = conversation.say(text)
    return answer.blocked or started.told + answer.told


def test_a_clear_is_not_taken_for_that_of_a_conversation_which_went_on_afterwards(shell, conversation):
    task, other = shell.begin(review="never"), shell.begin("Another.")
    one, two = conversation(), conversation()
    first_prompt(one, f"$handoffs {task.id}")
    first_prompt(two, f"$handoffs {other.id}")
    cleared = conversation()
    two.say("Go on.")
    one.hook("SessionEnd", reason="other")  # a minute after the clear

    assert GOAL in first_prompt(cleared, "Now the docs.", "clear")
    assert (runs_of(task), runs_of(other)) == ([CLEARED, LIVE], [LIVE])


def test_clearing_an_unbound_conversation_leaves_the_bound_one_alone(shell, conversation):
    task, question = shell.begin(review="never"), conversation()
    assert first_prompt(question, "What is a monad?") == ""
    first_prompt(conversation(), f"$handoffs {task.id}")

    cleared = conversation()
    assert f"`$handoffs {task.id}`" in first_prompt(cleared, "And a functor?", "clear")
    assert [cleared.say("And a functor?"), cleared.say("Thanks.")] == [{}, {}]
    assert runs_of(task) == [LIVE]


def test_a_clear_after_an_unheard_resume_holds_prompts_until_the_task_is_named(shell, conversation):
    task, yesterdays = shell.begin(review="never"), conversation()
    first_prompt(yesterdays, f"$handoffs {task.id}")
    yesterdays.hook("SessionEnd", reason="other")

    cleared = conversation()
    assert task.id in first_prompt(cleared, "Now the docs.", "clear")
    assert task.id in cleared.say("go").blocked
    told = cleared.say(f"$handoffs {task.id}").told
    assert (GOAL in told, "Now the docs." in told) == (True, True)


def test_a_fork_is_said_to_be_unbound(shell, conversation):
    task = shell.begin()
    first_prompt(conversation(), f"$handoffs {task.id}")
    fork = conversation()
    fork.start("fork")
    assert ("unbound" in fork.say("Push it.")["systemMessage"], runs_of(task)) == (True, [LIVE])


def test_a_run_is_not_taken_from_an_open_conversation(shell, conversation):
    task, one, two = shell.begin(review="never"), conversation(), conversation()
    first_prompt(one, f"$handoffs {task.id}")
    assert "`$handoffs takeover`" in first_prompt(two, f"$handoffs {task.id}")
    one.hook("SessionEnd", reason="other")
    assert GOAL in two.say("go").told


def test_the_variables_of_a_terminal_that_is_gone_bind_nothing(shell, conversation):
    stale, task = shell.begin("Of last week."), shell.begin()
    codex = conversation(HANDOFFS_TASK=stale.id)
    assert codex.start() == {}
    assert ["not bound" in codex.say(text).get("systemMessage", "") for text in ("Hello.", "Again.")] == [True, False]
    codex.run("handoffs add note Here")
    assert ([note["text"] for note in task.items("/records", kind="note")], runs_of(stale)) == (["Here"], [])
