"""`handoffs add`. Agents call it all the time, so it imports as little as it can."""

import argparse

from handoffs.cli import output
from handoffs.cli.criteria import RULE, RULE_HELP, rule_of
from handoffs.cli.parsing import BadUsage, CommandLine, given
from handoffs.client import Context, Problem

KINDS = (
    "goal, criterion, constraint, permission, question, next-check, work, decision, result, claim, observation, "
    "check, hypothesis, file, note"
)
_NOT_ADDED = {
    "source": "a document is not added. Use `handoffs upload FILE`",
    "document": "a document is not added. Use `handoffs upload FILE`",
    "request": "a request is not added. A person sends one with `handoffs message TEXT`",
    "prompt": "a prompt is not added. The hooks keep what a person types",
    "action": "an action is not added. Use `handoffs act VERB --key KEY -- CMD`",
    "delegation": "a delegation is not added. Use `handoffs delegate TO TEXT --deadline WHEN`",
    "ask": "an ask is not added. It goes with `handoffs delegate --ask JSON`",
    "completion": "a completion is not added. Use `handoffs complete --result JSON`",
    "snapshot": "a snapshot is not added. Use `handoffs snapshot TEXT`",
    "recovery": "a recovery is not added. Use `handoffs recover REF NOTE`",
    "receipt": "a receipt is not added. Use `handoffs receipt REF confirmed|failed TEXT`",
}
_TEXTS = {
    "supersedes": ("REF", "the record that this one replaces"),
    "why": ("TEXT", "decision: its reason"),
    "recheck": ("WHEN", "observation: when it falls due, such as 2h (default: 7d)"),
    "source": ("NAME", "claim, observation: the document, from `handoffs sources`"),
    "quote": ("TEXT", "claim, observation: the words, which are looked up in the document"),
    "locator": ("TEXT", "claim, observation: where they are"),
    "subject": ("NAME", "claim: the candidate that it is about"),
    "field": ("NAME", "claim: what it gives, by the name that the handover lists"),
    "selects": ("SUBJECT", "result: the candidate that it chooses"),
    "command": ("CMD", "next-check, check: the command"),
    "output": ("TEXT", "check: what it printed"),
    "hypothesis": ("REF", "check: the one that was tried"),
    "recommendation": ("TEXT", "question: what you would answer"),
    "default": ("TEXT", "question: what holds if nobody answers"),
    "deadline": ("WHEN", "question: how long to wait (default: 3d)"),
    "last_step": ("TEXT", "work: where it stands"),
    "waiting_on": ("TEXT", "work: what blocks it"),
    "verb": ("VERB", "permission: the action"),
    "effect": ("allow|forbid", "permission"),
}
_REFS = {
    "depends_on": "the records that it rests on",
    "covers": "the prompts that it takes care of",
    "supported_by": "hypothesis: the evidence for it",
    "contradicted_by": "hypothesis: the evidence against it",
    "separates": "next-check: the hypotheses that it tells apart",
    "needs": "work: what must come first",
}


def kind_of(word: str) -> str:
    return word.lower().replace("-", "_")


def add(line: CommandLine) -> None:
    line.add_argument("kind", metavar="KIND", type=kind_of, help=KINDS)
    line.add_text("text")
    line.add_argument("--path", action="append", dest="paths", metavar="GLOB", help="a path that it concerns; repeat")
    line.add_list("--role", "NAME", "the agent roles that it is for (default: all)", dest="roles")
    for name, (metavar, help) in _TEXTS.items():
        line.add_argument(f"--{name.replace('_', '-')}", metavar=metavar, help=help)
    for name, help in _REFS.items():
        line.add_list(f"--{name.replace('_', '-')}", "REF", help)
    line.add_argument("--exit-code", type=int, metavar="N", help="check: its exit status")
    line.add_argument("--score", type=float, metavar="N", help="check: higher is better")
    line.add_argument("--rule", nargs=3, metavar=RULE, help=f"criterion: {RULE_HELP}")
    line.add_argument("--value", help="claim: such as '1 Oct 2027', '12.500,00 €', 24 or yes")
    bases = ("stated", "calculated", "assumed")
    line.add_argument("--basis", type=str.lower, choices=bases, help="claim (default with a quote: stated)")
    line.add_argument("--source-version", dest="version", type=int, metavar="N", help="claim: the one that was read")
    line.add_argument("--revision", type=int, metavar="N", help="result: the one that the work was done for")
    line.add_argument("--scope", choices=("all", "listed"), help="result: `listed` rests only on --depends-on")
    line.add_argument("--text", dest="about", metavar="TEXT", help="file, whose TEXT is its path: what it is")
    args = line.parse_for_client()
    _require_fitting(line, args)

    context = Context(args.task)
    names = ("kind", "text", "paths", "roles", "exit_code", "score", "basis", "version", "revision", "scope")
    record = given(args, *names, *_TEXTS, *_REFS)
    if args.kind == "claim":
        record.setdefault("basis", "stated")
    if args.value is not None:
        record["value"] = _value(args.value)
    if args.rule:
        record["rule"] = rule_of(*args.rule)
    if args.kind == "file":
        record |= {"text": args.about, **_file(context.root, args.text)}
    try:
        added = context.task().post("/records", record)
    except Problem as problem:
        if problem.code == "invalid" and problem.detail.startswith("kind:"):
            line.error(_no_such_kind(args.kind))
        raise
    output.result(args.json, added, added["ref"])
    if added["status"] == "proposed" and not args.json:
        output.remark(f"{added['ref']} is a proposal until a person confirms it.")
    elif added.get("problem") and not args.json:
        output.remark(output.state(added))


def _require_fitting(line: CommandLine, args: argparse.Namespace) -> None:
    if args.kind in _NOT_ADDED:
        line.error(_NOT_ADDED[args.kind])
    if args.about is not None and args.kind != "file":
        line.error("--text goes only with a file")
    if args.kind == "claim" and not (args.basis or args.quote or args.source):
        line.error("Give --source and --quote, or --basis calculated with --depends-on, or --basis assumed")
    # The task's present revision would pass old work off as new.
    if args.kind == "result" and args.revision is None:
        line.error("Give --revision N, the one that the work was done for. The first line of its handover has it")


def _no_such_kind(word: str) -> str:
    from difflib import get_close_matches

    close = get_close_matches(word, KINDS.split(", "), 1)
    return f"there is no kind {word!r}. " + (f"Did you mean {close[0]}?" if close else f"The kinds are {KINDS}.")


def _value(typed: str) -> object:
    """The server keeps a claim's ambiguous value as it is. Here, whoever typed it can still be asked."""
    from handoffs.rules.values import read_typed

    try:
        return read_typed(typed)
    except ValueError as error:
        raise BadUsage(f"--value: {error}") from None


def _file(root: str, path: str) -> dict[str, str]:
    from handoffs.client.files import recorded_path
    from handoffs.rules.visible import storable

    if storable(path) != path:
        raise BadUsage(f"The name {path} is not UTF-8, so it cannot be recorded. Rename the file.")
    digest = readable_digest(path)
    if digest is None:
        raise Problem("no_file", f"{path} is not a file. Give the path of one that exists.")
    return {"path": recorded_path(root, path), "digest": digest}


def readable_digest(path: str) -> str | None:
    from handoffs.client.files import file_digest

    try:
        return file_digest(path)
    except OSError as error:
        raise Problem("unreadable_file", f"{path} cannot be read: {error.strerror}.") from None
