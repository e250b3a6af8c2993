"""SWE-agent's trajectory. Its `history` repeats the steps with the output in the user role, after the task."""

import shlex
from collections.abc import Iterator

from handoffs.formats.transcripts.events import Call, Dialect, Entry, Event, Result
from handoffs.formats.transcripts.harness import task_in
from handoffs.formats.transcripts.messages import said
from handoffs.formats.transcripts.values import decoded, exit_code_in, mapping, text_of, word

_OF_THE_OPEN_FILE = ("edit", "insert", "append")
_REJECTED = ("Your proposed edit has introduced new syntax error", "No replacement was performed", "Error")


class SweAgent(Dialect):
    name = "swe-agent"
    title = "SWE-agent"

    def __init__(self) -> None:
        super().__init__()
        self.has_task = False

    @staticmethod
    def claims(section: str, entry: Entry) -> bool:
        if section == "history":
            return "role" in entry and "agent" in entry and "content" in entry
        return section == "trajectory" and "action" in entry and "observation" in entry

    def read(self, section: str, entry: Entry) -> Iterator[Event]:
        if section == "trajectory" and (action := word(entry.get("action")).strip()):
            state, output = mapping(decoded(entry.get("state"))), word(entry.get("observation"))
            self.folder = self.folder or word(state.get("working_dir"))
            if path := _edited(action, word(state.get("open_file"))):
                yield Call("", "edit", {"path": path, "command": action})
                yield Result("", output, failed=output.startswith(_REJECTED))
            else:
                yield Call("", "bash", {"command": action})
                yield Result("", output, exit_code_in(output))
        elif section == "history" and entry.get("role") == "user" and not (self.has_task or entry.get("is_demo")):
            self.has_task = True
            yield from said(task_in(text_of(entry.get("content"))))


def _edited(action: str, open_file: str) -> str:
    if action.split(maxsplit=1)[0] in _OF_THE_OPEN_FILE:
        return "" if open_file == "n/a" else open_file
    try:
        words = shlex.split(action.partition("\n")[0][:2000].partition(" --")[0])
    except ValueError:
        return ""
    match words:
        case ["create", path] | ["str_replace_editor", "create" | "str_replace" | "insert", path]:
            return path
    return ""
