"""Record types: the form of an ask and of its result, and the gates that a result must pass."""

from collections.abc import Iterator
from typing import Any

from handoffs.cli import output
from handoffs.cli.advice import listing_faults
from handoffs.cli.parsing import CommandLine
from handoffs.cli.reading import read_json
from handoffs.client import Context
from handoffs.rules.visible import one_line

# What `handoffs type NAME --json` adds, so that its output can be edited and set again.
_NOT_DEFINING = ("name", "version", "author", "at", "gate_sentences")


def list_types(line: CommandLine) -> None:
    args = line.parse_for_client(task=False)
    types = Context().client().types()
    rows = [(one["name"], f"version {one['version']}", f"by {one['author']}") for one in types]
    output.listing(args.json, types, rows, "There are no record types. An admin defines one: `handoffs type set`.")


def show(line: CommandLine) -> None:
    line.add_argument("name", metavar="NAME", help="from `handoffs types`; see also `handoffs type set`")
    line.add_argument("--version", type=int, metavar="N", help="default: the latest")
    args = line.parse_for_client(task=False)
    found = Context().client().get_type(args.name, args.version)
    output.result(args.json, found, *_describe(found))


def _describe(found: dict[str, Any]) -> Iterator[str]:
    yield f"{found['name']}, version {found['version']}, by {found['author']} at {found['at']}"
    for name in ("ask_schema", "result_schema"):
        if found[name] != {}:
            yield from output.json_block(name.replace("_", " "), found[name])
    if found["gate_sentences"]:
        yield "gates:"
        yield from (one_line(f"  {sentence}") for sentence in found["gate_sentences"])


def define(line: CommandLine) -> None:
    line.add_argument("name", metavar="NAME")
    parts = "a JSON object with any of ask_schema, result_schema and gates; `-` reads it from standard input"
    line.add_argument("file", metavar="FILE", help=parts)
    args = line.parse_for_client(task=False)
    definition = {name: part for name, part in read_json(args.file).items() if name not in _NOT_DEFINING}
    if not definition:
        line.error("Give ask_schema, result_schema or gates in the file")
    with listing_faults("The type was not saved."):
        saved = Context().client().set_type(args.name, definition)
    output.result(args.json, saved, f"{saved['name']} is at version {saved['version']}.")
