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
    from handoffs.client.conversations import Conversation
    from handoffs.client.transport import Json

_HIDDEN = "That was not recorded as a check, since its exit status is hidden. Run the agreed check by itself."


def record_if_agreed(line: Line, agreed: Json, command: str, folder: str, result: Result) -> None:
    proved = _proves_its_status(line.conversation, agreed["command"], command, folder, result)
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


def _proves_its_status(own: Conversation, agreed: str, command: str, start: str, result: Result) -> bool | None:
    """None if the line does not run the agreed check, or `handoffs check` has recorded it."""
    if command.strip() == agreed.strip():
        return _is_home(own, start) or None
    run, wanted = commands(command), [list(part.words) for part in commands(agreed)]
    if any(list(part.words[:2]) == ["handoffs", "check"] for part in run):
        return None
    if len(wanted) != 1:
        moved = run[:1] and run[0].words[:1] == ["cd"] and command.partition("&&")[2].strip() == agreed.strip()
        return bool(moved and _is_home(own, start, *run[0].words[1:2])) or None
    found = [part for part in run if [list(part.words)] == wanted and _is_home(own, start, part.folder)]
    if not found:
        return None
    return found[-1].alone or (found[-1].decides and result.exit_code == 0)


def _is_home(own: Conversation, *way: str) -> bool:
    """In a subfolder or another work tree, the same words check something else."""
    folder = os.path.realpath(os.path.join(own.root, *map(os.path.expanduser, way)))
    root, began_in = os.path.realpath(own.root), os.path.realpath(own.began_in)
    return folder == root or (folder == began_in and folder.startswith(root + os.sep))
