"""Joins each call to its result, which may come much later or never."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from handoffs.formats.transcripts.events import Call, Result
from handoffs.formats.transcripts.texts import MAX_TEXT, key_of
from handoffs.formats.transcripts.tools import command_of, input_of

# Past either, the oldest call is taken to have had no result.
_MOST_WAITING = 2_000
_MOST_WAITING_CHARACTERS = 8_000_000


@dataclass(slots=True)
class Exchange:
    number: int
    key: str
    call: Call
    command: str
    input: str
    result: Result | None = None

    @property
    def ended(self) -> bool:
        return self.result is not None and self.result.goes_on_as is None

    @property
    def output(self) -> str:
        return self.result.output if self.result else ""

    @property
    def exit_code(self) -> int | None:
        return self.result.exit_code if self.result else None


Listener = Callable[[Exchange], None]


class Pairing:
    """Each call goes once to `answered`, at its first result, and once to `settled`, when no more will be heard."""

    def __init__(self, *, unique_ids: bool, answered: Listener, settled: Listener) -> None:
        self.unique_ids, self.answered, self.settled = unique_ids, answered, settled
        self.count = self.characters = 0
        self.seen: set[int] = set()
        self.waiting: dict[str, Exchange] = {}
        self.handles: dict[str, str] = {}

    def call(self, call: Call) -> None:
        unique = self.unique_ids and bool(call.id)
        if unique and hash(call.id) in self.seen:
            return
        if unique:
            self.seen.add(hash(call.id))
        if call.id in self.waiting:
            self._settle(call.id)
        self.count += 1
        text = input_of(call)
        key = key_of(call.id) if unique else key_of(self.count, call.tool, text)
        self.waiting[call.id] = Exchange(self.count, key, call, command_of(call), text)
        self.characters += len(text)
        self._make_room()

    def result(self, result: Result) -> None:
        id = self.handles.get(result.call, result.call)
        if (exchange := self.waiting.get(id)) is None:
            return
        earlier, exchange.result = exchange.result, result
        if earlier is None:
            self.answered(exchange)
        else:
            self.characters -= len(earlier.output)
            self.handles.pop(earlier.goes_on_as or "", None)
            if len(result.output) < MAX_TEXT and earlier.output not in result.output:
                exchange.result = replace(result, output=_last_lines(earlier.output) + result.output)
        self.characters += len(exchange.output)
        if result.goes_on_as is None:
            self._settle(id)
        else:
            self.handles[result.goes_on_as] = id
            self._make_room()

    def finish(self) -> None:
        for id in list(self.waiting):
            self._settle(id)

    def _make_room(self) -> None:
        while len(self.waiting) > _MOST_WAITING or self.characters > _MOST_WAITING_CHARACTERS:
            self._settle(next(iter(self.waiting)))

    def _settle(self, id: str) -> None:
        exchange = self.waiting.pop(id)
        self.characters -= len(exchange.input) + len(exchange.output)
        if exchange.result is None:
            self.answered(exchange)
        else:
            self.handles.pop(exchange.result.goes_on_as or "", None)
        self.settled(exchange)


def _last_lines(output: str) -> str:
    whole = output if len(output) <= MAX_TEXT else output[-MAX_TEXT:].partition("\n")[2]
    return whole if whole.endswith("\n") else f"{whole}\n"
