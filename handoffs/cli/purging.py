"""`handoffs purge`. The secret is never an argument, which the shell's history and `ps` would show."""

import argparse
import getpass
import sys
from typing import Any

from handoffs.cli import exits, output
from handoffs.cli.parsing import CommandLine, text_or_stdin
from handoffs.client import Context
from handoffs.rules.secrets.tally import tally


def purge(line: CommandLine) -> int:
    line.epilog = "The secret is read from standard input, or asked for unseen. A terminal is then asked to confirm."
    line.epilog += " On the server, `handoffs token create --role admin --name YOU` prints a token for HANDOFFS_TOKEN."
    line.add_argument("--dry-run", action="store_true", help="only count where it is")
    line.add_loose("given", "*", help=argparse.SUPPRESS)
    args = line.parse_for_client()
    if args.given not in ([], ["-"]):
        line.error("Type the secret when asked, or pipe it in. As an argument it stays in the shell's history")
    task, is_watched = Context(args.task).task(), bool(sys.stdin and sys.stdin.isatty())
    try:
        text = getpass.getpass("The secret (not shown): ") if is_watched else text_or_stdin("-")
        reply = task.post("/purge", {"text": text, "preview": args.dry_run or is_watched})
        if is_watched and reply["erased"] and not args.dry_run:
            output.remark(*_describe(reply), "Erase it for good? [y/N]")
            if input().strip().lower() not in ("y", "yes"):
                raise EOFError
            reply = task.post("/purge", {"text": text})
    except EOFError:
        output.warn("Nothing was erased.")
        return exits.FAILED
    output.result(args.json, reply, *_describe(reply))
    return 0


def _describe(reply: dict[str, Any]) -> list[str]:
    if not reply["erased"]:
        return ["Nothing that can be erased holds this text, in this task or its tree.", *reply["left"]]
    if reply["preview"]:
        return [f"It is in {tally(reply['erased'])}.", *reply["left"]]
    advice = "Replace the secret too: agents, exports and backups may have copies."
    return [f"Erased from {tally(reply['erased'])}.", *reply["left"], advice]
