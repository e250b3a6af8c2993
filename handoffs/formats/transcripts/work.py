"""What the agent did in the workspace: the files that it edited, its checks, and the subagents that it launched."""

from collections.abc import Iterator

from handoffs.formats.transcripts.items import Item
from handoffs.formats.transcripts.pairing import Exchange
from handoffs.formats.transcripts.recent import Recent
from handoffs.formats.transcripts.shell_edits import paths_written
from handoffs.formats.transcripts.texts import end_of, kept, key_of, start_of
from handoffs.formats.transcripts.tools import errand_of, paths_edited
from handoffs.formats.transcripts.values import moment_of
from handoffs.rules.check_commands import is_check
from handoffs.rules.shell import Command, commands

_MOST_FILES = 300
_LONGEST_PATH = 500
# An old failure under another spelling of the command would be taken for the present state.
_MOST_CHECKS = 10
_MOST_SUBAGENTS = 100
# Waiting work is never cut from a handover, so any more are open work.
_MOST_WAITED_ON = 3


class Work:
    def __init__(self) -> None:
        self.files: Recent[str, None] = Recent(_MOST_FILES)
        self.last_edit = 0
        self.checks: dict[str, tuple[Exchange, list[Command]]] = {}
        self.absent: Recent[str, str] = Recent(_MOST_SUBAGENTS)
        self.returned: Recent[str, None] = Recent(1_000)

    def add(self, exchange: Exchange) -> None:
        result = exchange.result
        if errand := errand_of(exchange.call):
            if exchange.ended:
                self.returned[exchange.key] = None
            else:
                self.absent[exchange.key] = start_of(errand, 120)
        if result and result.refused:
            return
        ran = commands(exchange.command) if exchange.command else []
        checking = [command for command in ran if is_check(command.words)]
        if not (result and (result.failed or result.exit_code)):
            # What a check writes is its log.
            written = [] if checking else paths_written(exchange.command, ran)
            for path in [*paths_edited(exchange.call, exchange.command), *written]:
                self.files[path.strip()] = None
                self.last_edit = max(self.last_edit, exchange.number)
        if checking:
            self._note_check(exchange, checking)

    def _note_check(self, exchange: Exchange, checking: list[Command]) -> None:
        topic = key_of("check", [(command.folder, command.words) for command in checking])
        if topic not in self.checks or self.checks[topic][0].number < exchange.number:
            self.checks[topic] = (exchange, checking)
        if len(self.checks) > _MOST_CHECKS:
            del self.checks[min(self.checks, key=lambda topic: self.checks[topic][0].number)]

    def items(self, folder: str) -> Iterator[Item]:
        for place, (key, errand) in enumerate(self.absent.items(), start=1):
            record = {"kind": "work", "text": f"A subagent was launched and never returned: {errand}"}
            waiting = {"waiting_on": "a look at what it did, before it is launched again"}
            yield Item(key, record | (waiting if len(self.absent) - place < _MOST_WAITED_ON else {}))
        for topic, (exchange, checking) in sorted(self.checks.items(), key=lambda pair: pair[1][0].number):
            outdated = exchange.number < self.last_edit
            check = _check(exchange, checking, outdated=outdated)
            yield Item(key_of("check", exchange.key, exchange.ended, outdated), check, topic)
        for path in dict.fromkeys(kept(_relative(path, folder), _LONGEST_PATH) for path in self.files):
            yield Item(key_of("file", path), {"kind": "file", "text": path, "path": path})


def _check(exchange: Exchange, checking: list[Command], *, outdated: bool) -> dict[str, object]:
    """A check needs an exit status that is its own: that of `pytest | tail` is not."""
    code, caveat = exchange.exit_code, " Files were edited after it." if outdated else ""
    if code is not None and all(command.decides for command in checking):
        command = kept(exchange.command, 1_000)
        text = "Files were edited after this check." if outdated else command
        return {"kind": "check", "text": text, "command": command, "exit_code": code, "output": kept(exchange.output)}
    if not exchange.ended:
        outcome = "The transcript ends before its outcome."
    elif exchange.result and exchange.result.failed:
        outcome = "It was reported as an error."
    else:
        outcome = "Its exit status is not known."
    ending = end_of(exchange.output, 140)
    # The observation's own date is that of the import.
    day = f" on {moment[:10]}" if (moment := moment_of(exchange.call.at)) else ""
    text = f"Ran `{start_of(exchange.command, 140)}`{day}. {outcome}{caveat}"
    return {"kind": "observation", "text": text + (f" Output ends: {ending}" if ending else "")}


def _relative(path: str, folder: str) -> str:
    folder = folder.rstrip("/\\")
    inside = folder and path.startswith((f"{folder}/", f"{folder}\\"))
    return (path[len(folder) + 1 :] if inside else path.removeprefix("./")).strip() or path
