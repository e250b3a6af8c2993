"""Connects an agent program to this folder."""

import argparse
import json
import os
import subprocess
import sys
from collections.abc import Iterator

from handoffs.agents import autostart
from handoffs.agents.connect import changes, launcher
from handoffs.agents.connect.programs import PROGRAMS, Program
from handoffs.cli import everyday, exits, output
from handoffs.cli.parsing import CommandLine
from handoffs.client import Context, Problem
from handoffs.client.context import variable, working_folder
from handoffs.client.folders import git_top
from handoffs.client.home import local_address
from handoffs.client.transport import exchange


def connect(line: CommandLine) -> int:
    line.add_argument("client", choices=list(PROGRAMS), type=str.lower)
    line.add_argument("--dry-run", action="store_true", help="show each line that would change, and change nothing")
    line.add_argument("--remove", action="store_true", help="take out what `connect` wrote")
    allow = "let the project's new tasks push and the like without asking (default: ask, on a terminal)"
    line.add_argument(everyday.FLAG, action=argparse.BooleanOptionalAction, help=allow)
    args = line.parse_for_client(task=False)
    if args.remove and args.allow_everyday:
        line.error(f"Give either --remove or {everyday.FLAG}")
    program, root = PROGRAMS[args.client], git_top(here := working_folder()) or here
    executable = launcher.executable()
    planned = changes.plan(program, root, executable, remove=args.remove)
    if not args.dry_run:
        changes.apply(planned, root)

    files = [{"path": change.file.path, "change": change.verb, "diff": change.diff} for change in planned]
    report = {"client": program.name, "folder": root, "dry_run": args.dry_run, "files": files}
    if not args.json:
        output.say(*_describe(program, root, planned, args))
    if args.dry_run or args.remove:
        output.result(args.json, report)
        return 0
    return _make_ready(program, executable, report, args)


def _describe(program: Program, root: str, planned: list[changes.Change], args: argparse.Namespace) -> Iterator[str]:
    made = [change for change in planned if change.old != change.new]
    if not made:
        yield f"{program.title} is {'not' if args.remove else 'already'} connected in {root}. Nothing changed."
        return
    if args.dry_run:
        yield from (text for change in made for text in [*change.diff, ""])
        yield f"Without --dry-run, in {root}:"
    else:
        yield f"{program.title} is {'no longer ' * args.remove}connected in {root}:"
    rows = ((f"  {change.verb}", change.file.path, change.file.holds) for change in made)
    yield from output.columns(rows)
    if args.remove:
        yield "The folder's link, its tasks and the project's permissions stay."


def _make_ready(program: Program, executable: str, report: dict[str, object], args: argparse.Namespace) -> int:
    """The settings stand whether or not the server can be reached. Only a grant that was asked for must succeed."""
    granted: list[str] = []
    notes, failure = [], None
    try:
        notes += _start_server()
        notes += _link()
        granted, said = everyday.offer(args.allow_everyday, may_ask=not args.json)
        notes += said
    except Problem as problem:
        failure = problem
        output.warn(f"The settings are written, but the rest is not done. {problem.detail}")
    notes += _cautions(executable)
    following = [
        f"Start `{program.name}` in {report['folder']}, {program.before_use}",
        f"Type `{program.trigger} new GOAL` or `{program.trigger} TASK`. Until then nothing is recorded.",
        "To review in the browser, sign in with the link that `handoffs signin` prints on the server.",
        "If nothing happens, `handoffs doctor` says why.",
    ]
    report |= {"allowed": granted, "notes": notes, "next": following, "problem": failure.document if failure else None}
    steps = (f"  {number}. {step}" for number, step in enumerate(following, 1))
    output.result(args.json, report, *([""] if notes else []), *notes, "", "Next:", *steps)
    return exits.status_of(failure) if failure and args.allow_everyday else 0


def _start_server() -> list[str]:
    """Only if the folder uses, or would use, the one on this machine."""
    context = Context()
    if local_address():
        if not autostart.is_embedded(context.url) or _answers(context.url):
            return []
    elif variable("URL") or context.token:
        return []
    if not autostart.start_embedded():
        raise Problem("no_server", "No server runs here. Start one with `handoffs serve`, then connect again.")
    return [f"The server now runs in the background, at {local_address()}, until `handoffs serve --stop`."]


def _answers(url: str) -> bool:
    try:
        return bool(exchange(url, "GET", "/healthz", {}, None, timeout=5))
    except Problem:
        return False


def _link() -> list[str]:
    context = Context()
    as_person = bool(variable("TOKEN")) and context.client().get("/me")["roles"] != ["agent"]
    if context.link.token:
        return []
    if as_person and context.url != local_address():
        return ["The folder is not linked yet: `handoffs init --token TOKEN` takes an agent's token."]
    # A link never holds a person's token, so `init` is left to make an agent's.
    environment = os.environ | ({"HANDOFFS_TOKEN": ""} if as_person else {})
    command = [sys.executable, "-P", "-m", "handoffs", "init", "--json"]
    ran = subprocess.run(command, env=environment, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, check=False)
    linked = json.loads(ran.stdout or '{"code": "not_linked", "detail": "`handoffs init` failed."}')
    if ran.returncode:
        raise Problem(**linked)
    return [f"The folder is linked to the project {linked['project']} at {linked['url']}."]


def _cautions(executable: str) -> Iterator[str]:
    if not launcher.has_mcp():
        yield f"The MCP tools need the `mcp` extra. {launcher.GET_MCP}"
    if executable != launcher.NAME:
        yield f"`handoffs` is not on PATH, so the settings name {executable}. They work only on this machine."
    elif sys.prefix in (os.environ.get("VIRTUAL_ENV"), os.environ.get("CONDA_PREFIX")):
        yield "`handoffs` is in the active Python environment. Where that is not active, the hooks do nothing."
