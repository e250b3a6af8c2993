"""The candidates against the rules, and a buyer's word on a cell."""

from collections.abc import Iterator
from typing import Any

from handoffs.cli import output
from handoffs.cli.parsing import CommandLine
from handoffs.client import Context
from handoffs.rules import values
from handoffs.rules.visible import one_line

_FORMATS = ("csv", "xlsx")


def compare(line: CommandLine) -> None:
    line.add_argument("--export", type=str.lower, choices=_FORMATS, help="default: what the name in --output ends in")
    line.add_argument("--output", metavar="FILE", help="save it as a spreadsheet, with the evidence for each cell")
    args = line.parse_for_client()
    if args.output is not None:
        ending = args.output.rpartition(".")[2].lower()
        formats = {args.export, ending} & set(_FORMATS)
        if len(formats) != 1:
            line.error("Give --output a name that ends in .csv or .xlsx, as --export has it")
        output.save(args.json, args.output, Context(args.task).task().export_comparison(formats.pop()))
        return
    if args.export:
        line.error("--export goes with --output FILE")
    table = Context(args.task).task().comparison()
    output.result(args.json, table, *_describe(table) if table["cells"] else ())
    if not table["cells"] and not args.json:
        output.remark(_what_is_missing(table))


def _what_is_missing(table: dict[str, Any]) -> str:
    if table["rules"]:
        return "There are no candidates yet. `handoffs add claim` with --subject, --field and --value files one."
    return "No criterion in force has a rule to compare by. `handoffs revise --rule FIELD OP VALUE` adds one."


def _describe(table: dict[str, Any]) -> Iterator[str]:
    """A block for each candidate: a column for each rule would not fit a terminal."""
    rules = {rule["ref"]: values.sentence(rule) for rule in table["rules"]}
    rows = output.columns(
        (cell["verdict"], rules[cell["ref"]], _value(cell), _grounds(cell)) for cell in table["cells"]
    )
    eligible, subject = set(table["eligible"]), None
    for cell, row in zip(table["cells"], rows, strict=True):
        if cell["subject"] != subject:
            subject = cell["subject"]
            yield one_line(f"{subject}: {'eligible' if subject in eligible else 'not eligible'}")
        yield f"  {row}"
    yield ""
    yield output.eligible(table["eligible"])


def _value(cell: dict[str, Any]) -> str:
    return "-" if cell["value"] is None else values.show(cell["value"])


def _grounds(cell: dict[str, Any]) -> str:
    whose = f"confirmed by {cell['confirmed_by']}" if cell["confirmed_by"] else "the agent's reading"
    refs = f" ({', '.join(cell['claims'])})" if cell["claims"] else ""
    return f"{cell['why'] or whose}{refs}"


def attest(line: CommandLine) -> None:
    line.add_argument("subject", metavar="SUBJECT", help="the candidate")
    line.add_argument("field", metavar="FIELD")
    line.add_argument("value", metavar="VALUE", nargs="?", help="such as '1 Oct 2027', '12.500,00 €' or yes")
    line.add_argument("--not-stated", action="store_true", help="in place of VALUE: nothing gives one")
    line.add_argument("--how", required=True, metavar="TEXT", help="such as 'confirmed by phone'")
    args = line.parse_for_client()
    if args.not_stated != (args.value is None):
        line.error("Give either a VALUE or --not-stated")
    task = Context(args.task).task()
    claim = task.attest(args.subject, args.field, args.value, how=args.how)
    output.result(args.json, claim, claim["ref"])
    if not args.json:
        output.remark(f"{task.record(claim['ref'])['text']}.")
