"""A command that is the task's agreed check becomes a check, if its own exit status is known."""

from __future__ import annotations

import os
from contextlib import suppress

from handoffs.agents.hooks.line import Down, Line
from handoffs.agents.hooks.results import Result
from handoffs.agents.hooks.steps import fitted
from handoffs.client import Problem
from handoffs.client.scores import score_in
from handoffs.client.workspace import read_workspace
from handoffs.rules.shell import commands

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handoffs.client.transport import Json

_HIDDEN = "That was not recorded as a check, since its exit status is hidden. Run the agreed check by itself."


def record_if_agreed(line: Line, agreed: Json, command: str, result: Result) -> None:
    proved = _proves_its_status(line.conversation.root, agreed["command"], command, result)
    if proved is None or result.never_ran:
        return
    if not proved or result.exit_code is None:
        if not proved and line.say_once("hidden status"):
            line.conversation.untold.append(_HIDDEN)
        return
    record = {"kind": "check", "command": agreed["command"], "exit_code": result.exit_code}
    record |= {"output": fitted(result.output)}
    if "score_pattern" in agreed:
        record["score"] = score_in(result.output, agreed["score_pattern"])
    root = line.conversation.root
    with suppress(Down, Problem):
        record["workspace"] = line.ask(lambda task: read_workspace(root, task, warn=line.to_person.append))
    line.write("/records", record)


def _proves_its_status(root: str, agreed: str, command: str, result: Result) -> bool | None:
    """None if the line does not run the agreed check, or `handoffs check` has recorded it."""
    if command.strip() == agreed.strip():
        return True
    run, wanted = commands(command), [list(part.words) for part in commands(agreed)]
    if any(list(part.words[:2]) == ["handoffs", "check"] for part in run):
        return None
    if len(wanted) != 1:
        folder, joined, rest = command.partition("&&")
        return True if joined and rest.strip() == agreed.strip() and folder.split() == ["cd", root] else None
    found = [part for part in run if [list(part.words)] == wanted and _leads_to(root, part.folder)]
    if not found:
        return None
    return found[-1].alone or (found[-1].decides and result.exit_code == 0)


def _leads_to(root: str, folder: str) -> bool:
    return not folder or os.path.realpath(os.path.expanduser(folder)) == os.path.realpath(root)
