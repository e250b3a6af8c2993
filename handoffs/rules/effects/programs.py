"""Which module knows which program."""

from __future__ import annotations

from handoffs.rules.effects.effect import Effect, script_of
from handoffs.rules.effects.table import SUBCOMMANDS
from handoffs.rules.shell import Command

# `module.function` in this package, which takes a command and gives its effects.
_READERS = {
    "git": "git.git",
    **dict.fromkeys(("gh", "glab"), "forges.forge"),
    "curl": "web.curl",
    "wget": "web.wget",
    **dict.fromkeys(("http", "https", "httpie", "xh", "xhs"), "web.httpie"),
    **dict.fromkeys(("mail", "mailx", "s-nail", "mutt", "neomutt", "sendmail", "msmtp", "ssmtp", "swaks"), "mail.mail"),
    **dict.fromkeys(("scp", "rsync"), "hosts.copy"),
    **dict.fromkeys(("aws", "gcloud", "az", "gsutil"), "hosts.cloud"),
    **dict.fromkeys(("make", "just", "task", "rake", "npm", "pnpm", "yarn", "bun"), "subcommands.task"),
    **dict.fromkeys(("mvn", "mvnw", "gradle", "gradlew"), "subcommands.build"),
    **dict.fromkeys(("docker", "podman"), "subcommands.image"),
    "vercel": "subcommands.vercel",
}
_GIT_CONNECTS = frozenset({"push", "pull", "fetch", "clone", "ls-remote", "submodule", "remote"})


def built_in_effects(command: Command) -> list[Effect]:
    program = command.words[0]
    reader = _READERS.get(program) or ("subcommands.listed" if program in SUBCOMMANDS else "")
    if not reader and script_of(command).startswith(("deploy", "publish")):
        reader = "subcommands.script"
    if not reader:
        return []
    module, function = reader.split(".")
    read = getattr(__import__(f"handoffs.rules.effects.{module}", fromlist=[function]), function)
    effects: list[Effect] = read(command)
    return effects


def speaks(command: Command) -> bool:
    """Whether it might print the messages by which an effect of the same program is judged."""
    return command.words[0] != "git" or not _GIT_CONNECTS.isdisjoint(command.words)
