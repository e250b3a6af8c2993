"""Copies to other machines, and changes through the big clouds' command lines."""

from __future__ import annotations

from handoffs.rules.effects.effect import Effect
from handoffs.rules.effects.matching import only_rehearses
from handoffs.rules.shell import Command
from handoffs.rules.shell.options import Arguments

_COPY_VALUED = {
    "scp": "-c -D -F -i -J -l -o -P -S -X",
    "rsync": "-e --rsh -f --filter --exclude --include --exclude-from --files-from --port --chown --chmod --rsync-path",
}
_CLOUD_VALUED = "--profile --region --output --query --endpoint-url --project --account --exclude --include --acl -h -o"
_CLOUDS = {"aws": "deploy.aws", "gcloud": "deploy.gcloud", "gsutil": "deploy.gcloud", "az": "deploy.azure"}
_CHANGES = (
    "add apply associate attach authorize cancel create delete deploy deregister detach disable enable execute import "
    "invoke mb modify patch publish purge put rb reboot register remove reset resize restart restore revoke rm run "
    "mv send set start stop submit tag terminate up update upload"
)
_LOOKS = frozenset({"describe", "get", "help", "list", "ls", "read", "show", "wait"})
_LOCAL_GROUPS = ("account", "auth", "components", "config", "configure", "extension", "help", "logs", "sso")


def copy(command: Command) -> list[Effect]:
    program, *words = command.words
    given = Arguments(words, _COPY_VALUED[program])
    if len(given.operands) < 2 or given.has("--help --dry-run -n --list-only"):
        return []
    host, colon, _ = given.operands[-1].partition(":")
    return [Effect("deploy.copy", harmless_twice=True)] if colon and host and "/" not in host else []


def cloud(command: Command) -> list[Effect]:
    program, *words = command.words
    operands = Arguments(words, _CLOUD_VALUED).operands
    if not operands or operands[0] in _LOCAL_GROUPS or operands[-1] == "help":
        return []
    if only_rehearses([word for word in command.words if program != "gsutil" or word != "-h"]):
        return []
    if program == "aws" and operands[0] in ("ses", "sesv2") and "".join(operands[1:2]).startswith("send-"):
        return [Effect("mail.send")]
    # The first word names the service, and `run` and `deploy` are services too.
    path = operands[:1] if program == "gsutil" else operands[1:2] if program == "aws" else operands[1:5]
    for word in path:
        deed = word.removeprefix("batch-").partition("-")[0]
        if deed in _LOOKS:
            break
        if deed in _CHANGES.split() or (deed in ("cp", "sync", "rsync") and "://" in operands[-1]):
            return [Effect(_CLOUDS[program])]
    return []
