"""Finds the command, runs it, and turns what went wrong into a message and an exit status."""

import os
import sys

from handoffs.cli import output
from handoffs.cli.parsing import BadUsage, CommandLine
from handoffs.client.errors import Problem

FAILED, BAD_USAGE, REFUSED, INTERRUPTED, PIPE_CLOSED = 1, 2, 3, 130, 141

# By heading: the name, then `module.function` in this package and a summary. Only the chosen module is imported.
COMMANDS = {
    "On the server": {
        "serve": ("server.serve", "Migrate, then run the pages, the API and the jobs."),
        "signin": ("server.signin", "Print a one-time sign-in link."),
        "member add": ("server.add_member", "Give a person roles in a project."),
        "token create": ("server.create_token", "Print a new token."),
        "token list": ("server.list_tokens", "List the tokens."),
        "token revoke": ("server.revoke_token", "Revoke a token."),
        "verify": ("server.verify", "Check every task's ledger."),
        "worker": ("server.worker", "Run jobs from Redis."),
        "beat": ("server.beat", "Schedule the sweep on Redis."),
    },
}


def main(words: list[str] | None = None) -> int:
    words = sys.argv[1:] if words is None else words
    try:
        try:
            return _run(words)
        except Problem as problem:
            own_words = words[: words.index("--")] if "--" in words else words
            output.report(problem, as_json="--json" in own_words)
            return _exit_status(problem)
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        # Or Python would complain again as it flushes on the way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED


def _run(words: list[str]) -> int:
    commands = {name: entry for group in COMMANDS.values() for name, entry in group.items()}
    for length in (1, 2):
        name = " ".join(words[:length])
        if name in commands:
            target, summary = commands[name]
            module, function = target.split(".")
            command = getattr(__import__(f"handoffs.cli.{module}", fromlist=[function]), function)
            return command(CommandLine(name, summary, words[length:])) or 0
    if words == ["--version"]:
        from importlib.metadata import version

        output.say(f"handoffs {version('handoffs')}")
    elif not words:
        output.remark(*_overview())
        return BAD_USAGE
    elif words[0] == "help" and words[1:]:
        return _run([*words[1:], "--help"])
    elif words[0] == "help" or words[-1] in ("-h", "--help"):
        output.say(*_overview())
    else:
        raise _no_such_command(words[0], list(commands))
    return 0


def _overview() -> list[str]:
    lines = ["usage: handoffs COMMAND [options]"]
    for heading, group in COMMANDS.items():
        lines += ["", heading, *(f"  {name:<14}{summary}" for name, (_, summary) in group.items())]
    return [*lines, "", "`handoffs COMMAND --help` lists a command's options."]


def _no_such_command(word: str, names: list[str]) -> BadUsage:
    from difflib import get_close_matches

    if family := [f"`handoffs {name}`" for name in names if name.startswith(f"{word} ")]:
        return BadUsage(f"Use {' or '.join(family)}.")
    guess = "".join(f" Did you mean `{name}`?" for name in get_close_matches(word, names, 1))
    return BadUsage(f"There is no command `{word}`.{guess} `handoffs --help` lists them.")


def _exit_status(problem: Problem) -> int:
    if isinstance(problem, BadUsage) or problem.status == 422:
        return BAD_USAGE
    return REFUSED if problem.status in (403, 409) else FAILED
