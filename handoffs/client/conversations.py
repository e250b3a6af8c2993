"""What the hooks remember of a conversation: its task, its run, and the calls in flight. One file each."""

from __future__ import annotations

import json
import os
import time

from handoffs.client import terminals
from handoffs.client.home import data_folder, write_privately

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from handoffs.client.transport import Json

_SESSION_VARIABLES = ["CLAUDE_CODE_SESSION_ID", "CODEX_SESSION_ID", "CODEX_THREAD_ID"]
# Gemini's shell is told no session, only that it is Gemini's.
_SIGNS = (*_SESSION_VARIABLES, "GEMINI_CLI")
# The programs themselves drop a session after 30 days.
_KEPT_SECONDS = 60 * 24 * 3600
_by_process_alone = False


class Conversation:
    def __init__(self, session: str) -> None:
        self.session = session
        self.terminal = ""
        self.shares_process = False  # with other open conversations, so `terminal` does not tell them apart
        self.prompted_at = self.closed_at = 0.0
        self.maybe_cleared: list[str] = []  # the sessions of which one was cleared to make this
        self.launched_with: dict[str, str] = {}  # HANDOFFS_TASK and HANDOFFS_RUN, which a clear or a rebinding outdates
        self.root = self.url = self.token = ""
        self.began_in = ""  # the folder that its program was started in
        self.task = self.role = self.run = ""
        self.host = ""  # the session whose agent started this program, and whose run it works in
        self.may_take_over = False
        self.check: Json | None = None  # the agreed one, as last heard
        self.halted = ""  # why its tools are blocked, as last heard
        self.owes_handover = self.compacted = False
        self.known_deeds: list[str] = []  # the keys of the actions that this context knows to be done
        self.untold: list[str] = []  # for the model, at the next event that can carry it
        self.unsaid = ""  # for the person, if the first prompt does not bind it
        self.held: list[str] = []  # prompts that wait for a run
        self.calls: dict[str, Json] = {}  # begun, with no result yet
        self.given_up: dict[str, Json] = {}  # calls that were settled with no result, which may yet come
        self.subagents: dict[str, Json] = {}  # launched, and not back
        self.returned: list[str] = []  # subagents that came back before their launch was reported
        self.worked = self.asked = False  # in this turn
        self.said_once: list[str] = []
        self.transcript_read = 0
        self.down_until = 0.0  # no server is started before then
        self.stalled_until = 0.0  # nor is one asked

    @classmethod
    def load(cls, session: str) -> Conversation | None:
        try:
            with open(_path(session), "rb") as file:
                saved = json.load(file)
            conversation = cls(saved["session"])
        except (OSError, ValueError, KeyError, TypeError):
            return None
        vars(conversation).update(saved)
        return conversation

    def save(self) -> None:
        write_privately(_path(self.session), json.dumps(vars(self)))

    def claim_terminal(self) -> None:
        """Makes this the conversation that its terminal's shell, MCP server and next clear belong to."""
        self.terminal = terminals.of_this_hook()
        self.shares_process = terminals.is_shared(self.terminal)
        self.prompted_at, self.closed_at = time.time(), 0.0
        if self.terminal and not self.shares_process:
            write_privately(_path(self.terminal, "terminals"), json.dumps(self.session))

    def note_closed(self) -> None:
        self.closed_at = self.closed_at or time.time()

    def lose_context(self) -> None:
        self.owes_handover = self.compacted = True
        self.known_deeds = []

    def bind(self, root: str, url: str, token: str, task: str) -> None:
        if task != self.task:
            self.role, self.check, self.held = "", None, []
        self.root, self.url, self.token, self.task, self.run = root, url, token, task, ""
        self.untold, self.known_deeds, self.halted, self.owes_handover = [], [], "", False


class Turn:
    """Hooks of parallel tool calls run at the same time, and each changes the file."""

    def __init__(self, session: str) -> None:
        self._path = f"{_path(session)}.lock"

    def __enter__(self) -> None:
        import fcntl

        os.makedirs(os.path.dirname(self._path), mode=0o700, exist_ok=True)
        self._file = os.open(self._path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600)
        fcntl.flock(self._file, fcntl.LOCK_EX)

    def __exit__(self, *raised: object) -> None:
        os.close(self._file)


def is_known(session: str) -> bool:
    return os.path.exists(_path(session))


def session_in(terminal: str) -> str:
    try:
        with open(_path(terminal, "terminals"), "rb") as file:
            return str(json.load(file))
    except (OSError, ValueError):
        return ""


def in_terminal(terminal: str) -> Conversation | None:
    return Conversation.load(session) if (session := session_in(terminal)) else None


def current(session: str = "") -> Conversation | None:
    """The one whose agent started this process, if its hooks know it."""
    if not (session or _by_process_alone or any(map(os.environ.get, _SIGNS))) or not os.path.isdir(_folder()):
        return None
    if session:
        return Conversation.load(session)
    named = [] if _by_process_alone else [os.environ.get(name, "") for name in _SESSION_VARIABLES]
    # One program may have started another. The inner one's hook has only just run.
    if known := [name for name in named if name and is_known(name)]:
        return Conversation.load(max(known, key=lambda name: os.path.getmtime(_path(name))))
    return next(filter(None, (in_terminal(name) for name, _ in terminals.ancestors())), None)


def forget_session_variables() -> None:
    """For a process that outlives a clear, after which they name the conversation before."""
    global _by_process_alone
    _by_process_alone = True


def every() -> Iterator[Conversation]:
    for entry in _entries("conversations"):
        if entry.name.endswith(".json") and (found := Conversation.load(entry.name.removesuffix(".json"))):
            yield found


def prune() -> None:
    for entry in [*_entries("conversations"), *_entries("terminals")]:
        try:
            if entry.stat().st_mtime < time.time() - _KEPT_SECONDS:
                os.remove(entry.path)
        except OSError:
            continue


def _entries(kind: str) -> list[os.DirEntry[str]]:
    return list(os.scandir(_folder(kind))) if os.path.isdir(_folder(kind)) else []


def _folder(kind: str = "conversations") -> str:
    return os.path.join(data_folder(), "agents", kind)


def _path(name: str, kind: str = "conversations") -> str:
    plain = "".join(char if char.isascii() and (char.isalnum() or char in "-_") else f"_{ord(char):x}" for char in name)
    return os.path.join(_folder(kind), f"{plain[:200]}.json")
