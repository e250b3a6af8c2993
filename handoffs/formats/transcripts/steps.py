"""A transcript's steps, which wait on disk, already masked, until there is a task to send them to."""

import json
from collections.abc import Iterator
from typing import IO, Any

from handoffs.formats.transcripts.pairing import Exchange
from handoffs.formats.transcripts.texts import kept, start_of
from handoffs.rules.secrets import mask_within

# A batch is one write: other writers wait for it, and each of the server's threads keeps the memory that it took.
_MOST_STEPS = 500
_MOST_BYTES = 200_000


class Steps:
    def __init__(self, scratch: IO[bytes]) -> None:
        self.scratch = scratch

    def add_call(self, exchange: Exchange) -> None:
        call = exchange.call
        given = exchange.input
        if not exchange.command and isinstance(call.arguments, dict):
            given = json.dumps(mask_within(call.arguments), ensure_ascii=False)
        self._add(
            # A stored step never changes, so if the file grows and brings the result, that is another.
            id=exchange.key if exchange.result else f"{exchange.key} unanswered",
            tool=start_of(call.tool, 200) or "tool",
            input=kept(given),
            output=kept(exchange.output),
            exit_code=exchange.exit_code if exchange.command else None,
        )

    def add_prompt(self, key: str, text: str) -> None:
        self._add(id=key, tool="prompt", input=text)

    def _add(self, **step: Any) -> None:
        self.scratch.write(json.dumps(step, ensure_ascii=False).encode() + b"\n")

    def batches(self) -> Iterator[tuple[list[dict[str, Any]], float]]:
        """Each with the share of the whole that it completes."""
        whole = self.scratch.seek(0, 2)
        self.scratch.seek(0)
        batch, size = [], 0
        for line in self.scratch:
            batch.append(json.loads(line))
            size += len(line)
            if len(batch) == _MOST_STEPS or size >= _MOST_BYTES:
                yield batch, self.scratch.tell() / whole
                batch, size = [], 0
        if batch:
            yield batch, 1.0
