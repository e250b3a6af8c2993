"""Codex's rollout file. Newer ones tell of a call twice: as the model's item, and as a typed item with the outcome."""

import re
from collections.abc import Iterator

from handoffs.formats.transcripts.codex_calls import CodexCalls
from handoffs.formats.transcripts.events import Compaction, Dialect, Entry, Event, Result, Said
from handoffs.formats.transcripts.messages import said
from handoffs.formats.transcripts.values import mapping, texts, word

_NOTICE = re.compile(r'\s*<subagent_notification>\s*\{\s*"agent_(?:path|id)":\s*"([^"]+)"')
_REQUEST = "## My request for Codex:\n"


class Codex(Dialect):
    name = "codex"
    title = "Codex"
    client = "codex"
    has_unique_ids = True

    def __init__(self) -> None:
        super().__init__()
        self.calls = CodexCalls()
        self.is_subagent = self.parent_speaks = False
        # The model's copy of the user role also holds what Codex adds, so it counts only where no event tells more.
        self.unconfirmed: list[Said] = []
        self.typed: list[Said] = []

    @staticmethod
    def claims(section: str, entry: Entry) -> bool:
        return (
            not section and entry.get("type") in ("session_meta", "response_item", "event_msg") and "payload" in entry
        )

    def read(self, section: str, entry: Entry) -> Iterator[Event]:
        payload, at = mapping(entry.get("payload")), word(entry.get("timestamp"))
        item = mapping(payload.get("item"))
        match entry.get("type"), payload.get("type"):
            case "session_meta", _ if not self.conversation:
                self.conversation, self.folder = word(payload.get("id")), word(payload.get("cwd"))
                self.is_subagent = "subagent" in mapping(payload.get("source"))
                self.parent_speaks = self.is_subagent and not payload.get("forked_from_id")
            case "compacted", _:
                yield Compaction()
            case "event_msg", "task_started":
                yield from self.finish()
                # A fork starts with its parent's turns. Ids sort by time, so its own are those after its id.
                self.parent_speaks |= self.is_subagent and word(payload.get("turn_id")) > self.conversation
            case "event_msg", "user_message":
                self._note_typed(payload.get("message"))
            case "event_msg", "item_completed" if item.get("type") == "UserMessage":
                self._note_typed(item.get("content"))
            case "event_msg", "item_completed":
                yield from self.calls.typed_item(item, at)
            case "event_msg", "exec_command_end":
                yield from self.calls.command_end(payload)
            case "response_item", "message" if payload.get("role") == "user":
                content = payload.get("content")
                yield from (Result(found[1]) for text in texts(content) if (found := _NOTICE.match(text)))
                self.unconfirmed += self._said(content)
                yield from self.finish() if len(self.unconfirmed) > 100 else ()
            case "response_item", _ if payload.get("role") != "developer":
                yield from self.finish()
                yield from self.calls.response_item(payload, at)

    def finish(self) -> Iterator[Event]:
        yield from self.typed or self.unconfirmed
        self.typed, self.unconfirmed = [], []

    def _note_typed(self, content: object) -> None:
        self.typed += [words for words in self._said(content) if words not in self.typed[-1:]]

    def _said(self, content: object) -> Iterator[Said]:
        # An editor puts its open tabs before the request.
        parts = [text.split(_REQUEST, 1)[-1] if text.startswith("# ") else text for text in texts(content)]
        return said(parts, by_parent=self.parent_speaks)
