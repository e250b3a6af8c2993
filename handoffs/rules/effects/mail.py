"""Mail from the command line. It has no target, since one person has many addresses."""

from __future__ import annotations

from handoffs.rules.effects.effect import Effect
from handoffs.rules.shell import Command
from handoffs.rules.shell.options import Arguments

_READERS_TOO = ("mail", "mailx", "s-nail", "mutt", "neomutt")
_ONLY_LOOKS = ("-bp", "-bv", "-bt", "-bi", "--serverinfo", "--pretend", "--dump-mail", "--quit-after")


def mail(command: Command) -> list[Effect]:
    program, *words = command.words
    given = Arguments(words, "-s --subject -a -A -b -c -r -f -F -u -e -S --body --header")
    if given.has("--help --version") or any(word in _ONLY_LOOKS for word in words):
        return []
    sends = bool(given.operands) or given.has("-t") if program in _READERS_TOO else bool(words)
    return [Effect("mail.send")] if sends else []
