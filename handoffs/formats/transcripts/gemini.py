"""Gemini CLI's session: one document, or a log in which a message is written again as it changes.

Rewinds and removals are not applied: a call that was taken out of the conversation has still been made.
"""

import re
from collections.abc import Iterator

from handoffs.formats.transcripts.events import Call, Compaction, Dialect, Entry, Event, Result
from handoffs.formats.transcripts.messages import said
from handoffs.formats.transcripts.values import entries, mapping, text_of, texts, word
from handoffs.rules.prompts import is_summary

# Nothing else marks the message before it as a summary.
_AFTER_SUMMARY = "Got it. Thanks for the additional context!"
_FOOTER = re.compile(r"^(Exit Code|Signal): (\S+)$", re.MULTILINE)
_UNFINISHED = re.compile(r"Command (?:was (?:automatically )?cancelled|moved to background|is running in background)")
_NEVER_RAN = re.compile(r"User (?:did not allow|denied)|Tool execution (?:blocked|denied)|denied by policy")
_WRAPPER = re.compile(r"\A<untrusted_context>\n|\n</untrusted_context>\Z")


class Gemini(Dialect):
    name = "gemini-cli"
    title = "Gemini CLI"
    client = "gemini"
    has_unique_ids = True

    def __init__(self) -> None:
        super().__init__()
        self.is_subagent = False
        self.heard: set[int] = set()
        self.held: Entry = {}

    @staticmethod
    def claims(section: str, entry: Entry) -> bool:
        spoken = entry.get("type") in ("user", "gemini") and "content" in entry and "id" in entry
        return section in ("", "messages") and (spoken or {"sessionId", "projectHash"} <= entry.keys())

    def read(self, section: str, entry: Entry) -> Iterator[Event]:
        self.conversation = self.conversation or word(entry.get("sessionId"))
        self.is_subagent |= entry.get("kind") == "subagent"
        for message in entries(mapping(entry.get("$set", entry)).get("messages")) or [entry]:
            if message.get("type") == "user":
                yield from self._user(message)
            elif message.get("type") == "gemini":
                yield from self.finish(is_a_summary=text_of(message.get("content")) == _AFTER_SUMMARY)
                for place, call in enumerate(entries(message.get("toolCalls"))):
                    yield from _call(call, f"{word(message.get('id'))}/{place}")

    def _user(self, message: Entry) -> Iterator[Event]:
        id = word(message.get("id"))
        if id and id == self.held.get("id"):
            self.held = message
        elif not id or hash(id) not in self.heard:
            yield from self.finish()
            self.heard.add(hash(id))
            self.held = message

    def finish(self, is_a_summary: bool = False) -> Iterator[Event]:
        message, self.held = self.held, {}
        if message and (is_a_summary or any(map(is_summary, texts(message.get("content"))))):
            yield Compaction()
        elif not any("functionResponse" in part for part in entries(message.get("content"))):
            content = message.get("displayContent") or message.get("content")
            yield from said("".join(texts(content)), by_parent=self.is_subagent)


def _call(call: Entry, place: str) -> Iterator[Event]:
    id, status = word(call.get("id")) or place, call.get("status")
    yield Call(id, word(call.get("name")), call.get("args"), word(call.get("timestamp")))
    if status not in ("success", "error", "cancelled"):
        return
    responses = [mapping(mapping(part.get("functionResponse")).get("response")) for part in entries(call.get("result"))]
    output = "\n".join(text_of(response.get("output") or response.get("error") or response) for response in responses)
    output = _WRAPPER.sub("", output.strip() or text_of(call.get("result")))
    refused = status != "success" and bool(_NEVER_RAN.search(output[:200]))
    ended = status != "cancelled" and not _UNFINISHED.match(output)
    code = _exit_code(output, 0 if status == "success" else None) if ended else None
    yield Result(id, output, code, failed=refused or (ended and status == "error"), refused=refused)


def _exit_code(output: str, otherwise: int | None) -> int | None:
    """A failed command is a `success` too. Newer versions name the code only when it is not 0."""
    footer = dict(_FOOTER.findall(output[-400:]))
    if footer.get("Signal", "0") not in ("0", "(none)"):
        return None
    if "Exit Code" not in footer:
        return otherwise
    return int(footer["Exit Code"]) if re.fullmatch(r"-?[0-9]{1,9}", footer["Exit Code"]) else None
