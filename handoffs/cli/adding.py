"""`handoffs add`. Agents call it all the time, so it imports as little as it can."""

import json

from handoffs.cli import output
from handoffs.cli.parsing import BadUsage, CommandLine, given
from handoffs.client import Context, Problem

KINDS = (
    "goal, criterion, constraint, permission, question, next-check, work, decision, observation, check, hypothesis, "
    "file, note"
)
_TEXTS = {
    "supersedes": ("REF", "the record that this one replaces"),
    "why": ("TEXT", "decision: its reason"),
    "recheck": ("WHEN", "observation: when it falls due, such as 2h (default: 7d)"),
    "quote": ("TEXT", "observation: the words that were seen"),
    "locator": ("TEXT", "observation: where they were seen"),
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
    line.add_argument("--rule", nargs=3, metavar=("FIELD", "OP", "VALUE"), help="criterion: such as price '<=' 40")
    line.add_argument("--text", dest="about", metavar="TEXT", help="file, whose TEXT is its path: what it is")
    args = line.parse_for_client()
    if args.about is not None and args.kind != "file":
        line.error("--text goes only with a file")

    context = Context(args.task)
    record = given(args, "kind", "text", "paths", "roles", "exit_code", "score", *_TEXTS, *_REFS)
    if args.rule:
        record["rule"] = _rule(*args.rule)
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


def _no_such_kind(word: str) -> str:
    from difflib import get_close_matches

    from handoffs.rules.kinds import Kind

    close = get_close_matches(word, list(map(str, Kind)), 1)
    return f"there is no kind {word!r}. " + (f"Did you mean {close[0]}?" if close else f"The kinds are {KINDS}.")


def _rule(field: str, op: str, value: str) -> dict[str, object]:
    if op == "in" and not value.startswith("["):
        return {"field": field, "op": op, "value": [_value(item.strip()) for item in value.split(",")]}
    return {"field": field, "op": op, "value": _value(value)}


def _value(text: str) -> object:
    try:
        return json.loads(text, parse_constant=str)
    except ValueError:
        return text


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
