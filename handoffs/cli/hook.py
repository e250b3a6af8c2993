"""`handoffs hook`. A well-formed call never gets here: `__main__` answers it without loading the other commands."""

from handoffs.agents.hooks import answering
from handoffs.agents.hooks.events import PROGRAMS
from handoffs.cli.parsing import CommandLine


def hook(line: CommandLine) -> int:
    line.add_argument("program", metavar="CLIENT", choices=PROGRAMS, help=", ".join(PROGRAMS))
    return answering.main(line.parse().program)
