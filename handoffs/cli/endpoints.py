"""The A2A agents to which the server itself sends delegated work."""

from handoffs.cli import output
from handoffs.cli.parsing import CommandLine, given, text_or_stdin
from handoffs.client import Context


def list_endpoints(line: CommandLine) -> None:
    args = line.parse_for_client(task=False)
    endpoints = Context().client().endpoints()
    rows = [(one["name"], one.get("url", ""), "with a token" if one.get("has_token") else "") for one in endpoints]
    output.listing(args.json, endpoints, rows, "There are no endpoints. An admin adds one: `handoffs endpoint add`.")


def add(line: CommandLine) -> None:
    line.add_argument("name", metavar="NAME", help="what `handoffs delegate` calls it")
    line.add_argument("url", metavar="URL", help="its JSON-RPC address")
    token = "sent to it as a bearer token; `-` reads it from standard input, and '' removes it"
    line.add_argument("--token", type=text_or_stdin, help=token)
    args = line.parse_for_client(task=False)
    fields = {"token": None} if args.token == "" else given(args, "token")
    added = Context().client().add_endpoint(args.name, args.url, **fields)
    output.result(args.json, added, f"Work delegated to {added['name']} is sent to {added['url']}.")


def remove(line: CommandLine) -> None:
    line.add_argument("name", metavar="NAME", help="from `handoffs endpoints`")
    args = line.parse_for_client(task=False)
    removed = Context().client().remove_endpoint(args.name)
    output.result(args.json, removed, f"{removed['name']} is removed. Its open delegations fail.")
