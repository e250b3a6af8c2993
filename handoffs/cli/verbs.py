"""The verbs that change a record. Each prints the ref that now holds, and remarks on its status."""

import argparse
import os
from typing import Any

from handoffs.cli import output
from handoffs.cli.adding import kind_of, readable_digest
from handoffs.cli.parsing import CommandLine, given
from handoffs.cli.requirements import post_revision
from handoffs.client import Context
from handoffs.rules.kinds import REQUIREMENTS, Kind


def _add_ref(line: CommandLine) -> None:
    line.add_argument("ref", metavar="REF", type=str.upper)


def _add_verdict(line: CommandLine) -> None:
    _add_ref(line)
    line.add_list("--evidence", "REF", "the checks or observations that show it")
    line.add_argument("--reason", help="a person's grounds, which may stand in for evidence")


def _apply(line: CommandLine, args: argparse.Namespace, *fields: str) -> None:
    _tell(args, Context(args.task).task().apply(line.name, args.ref, **given(args, *fields)))


def _tell(args: argparse.Namespace, record: dict[str, Any], more: str = "") -> None:
    output.result(args.json, record, record["ref"])
    if not args.json:
        replaces = f", and replaces {args.ref}" if record["ref"] != args.ref else ""
        output.remark(output.state(record, replaces + more))


def plain(line: CommandLine) -> None:
    """`close`, `pin` and `unpin`."""
    _add_ref(line)
    _apply(line, line.parse_for_client())


def with_text(line: CommandLine) -> None:
    """`answer` and `reword`."""
    _add_ref(line)
    line.add_text("text")
    _apply(line, line.parse_for_client(), "text")


def accept(line: CommandLine) -> None:
    _add_ref(line)
    args = line.parse_for_client()
    result = Context(args.task).task().accept(args.ref)
    output.result(args.json, result, result["ref"])
    if not args.json:
        output.remark(f"{result['ref']} is accepted. The task is {result['state']}.")


def reclassify(line: CommandLine) -> None:
    _add_ref(line)
    line.add_argument("kind", metavar="KIND", type=kind_of)
    _apply(line, line.parse_for_client(), "kind")


def done(line: CommandLine) -> None:
    _add_ref(line)
    line.add_list("--evidence", "REF", "what shows it; needed for what a person asked for")
    _apply(line, line.parse_for_client(), "evidence")


def progress(line: CommandLine) -> None:
    _add_ref(line)
    line.add_argument("--last-step", metavar="TEXT")
    line.add_argument("--waiting-on", metavar="TEXT", help="left out, the work is no longer blocked")
    _apply(line, line.parse_for_client(), "last_step", "waiting_on")


def refute(line: CommandLine) -> None:
    _add_verdict(line)
    _apply(line, line.parse_for_client(), "evidence", "reason")


def confirm(line: CommandLine) -> None:
    _add_verdict(line)
    args = line.parse_for_client()
    task = Context(args.task).task()
    kind = task.record(args.ref).get("kind")
    if kind not in (*REQUIREMENTS, Kind.CLAIM):
        _apply(line, args, "evidence", "reason")
        return
    if args.evidence:
        line.error("--evidence goes only with a hypothesis")
    if kind == Kind.CLAIM:
        _tell(args, task.apply("confirm", args.ref), ", and confirmed")
        return
    revised = post_revision(task, {"confirm": [args.ref]} | ({"source": args.reason} if args.reason else {}))
    _tell(args, {"ref": args.ref, "status": "current", "revision": revised["revision"]})


def recheck(line: CommandLine) -> None:
    _add_ref(line)
    line.add_argument("--recheck", metavar="WHEN", help="for an observation: when it next falls due")
    args = line.parse_for_client()
    context = Context(args.task)
    task, fields = context.task(), given(args, "recheck")
    record = task.record(args.ref)
    if record.get("kind") == Kind.FILE:
        fields["digest"] = readable_digest(os.path.join(context.root, record["path"]))
    _tell(args, task.apply("recheck", args.ref, **fields))
