"""Package managers, deployment tools and task runners."""

from __future__ import annotations

from handoffs.rules.effects.effect import Effect, script_of
from handoffs.rules.effects.matching import only_rehearses, subcommand_end
from handoffs.rules.effects.table import SUBCOMMANDS
from handoffs.rules.shell import Command
from handoffs.rules.shell.options import Arguments

_REHEARSALS = {
    "ansible-playbook": "--check -C --syntax-check --list-tasks --list-hosts --list-tags --version",
    "cargo": "-n",
    "gh-pages": "-n --no-push --version",
    "goreleaser": "--snapshot",
    "gradle": "-m",
    "gradlew": "-m",
    "just": "-n --show -s",
    "make": "-n --just-print -q",
    "pulumi": "--preview-only",
    "rake": "-n",
    "semantic-release": "-d --noop --version",
    "task": "-n --dry --summary",
}
_SCRIPT_VERBS = {"deploy": "deploy.script", "publish": "package.publish"}
_SCRIPT_IS_LOCAL = frozenset({"check", "dry", "dryrun", "lint", "local", "plan", "status", "test", "validate"})
_NODE = ("npm", "pnpm", "yarn", "bun")


def listed(command: Command) -> list[Effect]:
    if _rehearses(command):
        return []
    for verb, subcommands in SUBCOMMANDS.get(command.words[0], {}).items():
        if any(subcommand_end(command.words, each.split()) for each in subcommands.split(",")):
            return [Effect(verb, harmless_twice=verb == "image.push")]
    return []


def image(command: Command) -> list[Effect]:
    pushes = "--push" in command.words and not {"build", "bake"}.isdisjoint(command.words)
    return [Effect("image.push", harmless_twice=True)] if pushes and not _rehearses(command) else listed(command)


def task(command: Command) -> list[Effect]:
    """A target or a package's script that is named for what it does, such as `deploy:prod`."""
    words = command.words
    if words[0] not in _NODE:
        names = Arguments(words[1:], "-C --directory -f --file -d --dir -t --taskfile -o -W -I").operands
        return [] if _rehearses(command) else _named(names[:1] if words[0] == "just" else names)
    if effects := listed(command):
        return effects
    # npm keeps the options before `--` for itself, and runs the script all the same.
    passed_on = words[words.index("--") :] if "--" in words else [] if words[0] == "npm" else words
    if only_rehearses(passed_on) or "--help" in words:
        return []
    operands = Arguments(words[1:], "-w --workspace --prefix -C --dir --cwd -F --filter").operands
    if operands[:1] == ["workspace"]:
        operands = operands[2:]
    if operands[:1] in (["run"], ["run-script"]):
        return _named(operands[1:2])
    return _named(operands[:1]) if words[0] != "npm" and [words[0], *operands[:1]] != ["pnpm", "deploy"] else []


def script(command: Command) -> list[Effect]:
    return [] if _rehearses(command) else _named([script_of(command)])


def build(command: Command) -> list[Effect]:
    goals = {word.rpartition(":")[2] for word in command.words[1:]}
    publishes = not goals.isdisjoint(("deploy", "deploy-file", "perform", "publish", "publishPlugins"))
    return [Effect("package.publish")] if publishes and not _rehearses(command) else []


def vercel(command: Command) -> list[Effect]:
    """It deploys when given no subcommand."""
    given = Arguments(command.words[1:], "-t --token -S --scope --cwd -e --env -b --build-env -m --meta --target")
    subcommand = "".join(given.operands[:1])
    deploys = subcommand in ("", "deploy", "redeploy", "promote", "rollback", "remove", "rm") or subcommand[0] in "./"
    return [Effect("deploy.vercel")] if deploys and not only_rehearses(command.words, "--version -v") else []


def _rehearses(command: Command) -> bool:
    return only_rehearses(command.words, _REHEARSALS.get(command.words[0], ""))


def _named(names: list[str]) -> list[Effect]:
    verbs = {}
    for name in names:
        first, *rest = name.translate(str.maketrans(":_.", "---")).split("-")
        if first in _SCRIPT_VERBS and "=" not in name and _SCRIPT_IS_LOCAL.isdisjoint(rest):
            verbs[_SCRIPT_VERBS[first]] = True
    return [Effect(verb) for verb in verbs]
