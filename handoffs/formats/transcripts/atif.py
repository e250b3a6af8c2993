"""The Agent Trajectory Interchange Format. It has no field for an outcome, so most stay unknown."""

import re
from collections.abc import Iterator

from handoffs.formats.transcripts.events import Call, Compaction, Dialect, Entry, Event, Result
from handoffs.formats.transcripts.harness import task_in
from handoffs.formats.transcripts.messages import said
from handoffs.formats.transcripts.values import (
    decoded,
    entries,
    exit_code_among,
    exit_code_in,
    mapping,
    text_of,
    word,
)
from handoffs.rules.prompts import is_summary

_COMPACTED = re.compile(r"context (?:summari[sz]ation|compaction)|(?:conversation|context) compacted", re.IGNORECASE)


class Atif(Dialect):
    name = "atif"
    title = "ATIF"

    def __init__(self) -> None:
        super().__init__()
        self.just_compacted = self.summary_is_due = False

    @staticmethod
    def claims(section: str, entry: Entry) -> bool:
        return section == "steps" and "step_id" in entry and entry.get("source") in ("system", "user", "agent")

    def read(self, section: str, entry: Entry) -> Iterator[Event]:
        if section == "$":
            self.conversation += word(entry.get("session_id")) + word(entry.get("trajectory_id"))
        if section != "steps":
            return
        message, extra = text_of(entry.get("message")), mapping(entry.get("extra"))
        results = entries(mapping(entry.get("observation")).get("results"))
        just_compacted, summary_is_due = self.just_compacted, self.summary_is_due
        self.just_compacted = self.summary_is_due = False
        if extra.get("context_management") or (entry.get("source") == "system" and _COMPACTED.search(message[:200])):
            self.just_compacted, self.summary_is_due = True, not any(result.get("content") for result in results)
            yield Compaction()
        elif entry.get("source") == "user" and is_summary(message):
            yield from [] if just_compacted else [Compaction()]
        elif entry.get("source") == "user" and not summary_is_due and not extra.get("is_sidechain"):
            yield from said(task_in(message))
        elif entry.get("source") == "agent":
            yield from _calls(entry, results)


def _calls(step: Entry, results: list[Entry]) -> Iterator[Event]:
    calls = entries(step.get("tool_calls"))
    by_call = {word(result.get("source_call_id")): result for result in results}
    for call in calls:
        id = word(call.get("tool_call_id"))
        yield Call(id, word(call.get("function_name")), decoded(call.get("arguments")), word(step.get("timestamp")))
        if result := by_call.get(id) or by_call.get(""):
            output = text_of(result.get("content"))
            # One result for several calls says nothing of how any one of them came out.
            if len(calls) > 1 and id not in by_call:
                yield Result(id, output)
                continue
            extra = (mapping(step.get("extra")) if len(calls) == 1 else {}) | mapping(result.get("extra"))
            code = exit_code_among(extra)
            failed = bool(extra.get("is_error") or extra.get("tool_result_is_error"))
            yield Result(id, output, exit_code_in(output) if code is None else code, failed)
