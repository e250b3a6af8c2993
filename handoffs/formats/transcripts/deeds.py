"""What the agent did to the outside world, and what the transcript proves of each outcome."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from handoffs.formats.transcripts.pairing import Exchange
from handoffs.formats.transcripts.recent import Recent
from handoffs.formats.transcripts.texts import end_of, kept, key_of, start_of
from handoffs.formats.transcripts.values import moment_of
from handoffs.rules.effects import Effect, Rule, effects_of, outcome_of
from handoffs.rules.secrets import mask

_MOST_SETTLED = 300
# An unknown outcome is never cut from a handover. Past this many, those of one verb share a record with no target.
_MOST_UNKNOWN = 6
_MOST_HELD = 500


@dataclass(frozen=True)
class Deed:
    number: int
    key: str
    verb: str
    target: str | None
    text: str
    check: str | None
    at: str | None
    outcome: str
    receipt: str
    times: int = 1

    def as_action(self, *, tersely: bool = False) -> dict[str, Any]:
        text = start_of(self.text, 40) if tersely else self.text
        more = f" (the last of {self.times:,} with no receipt)" if self.times > 1 else ""
        named = {name: getattr(self, name) for name in ("key", "verb", "target", "at", "outcome", "receipt")}
        return named | {"text": text + more, "check": None if tersely else self.check}


class Deeds:
    def __init__(self, own_rules: Sequence[Rule]) -> None:
        self.own_rules = own_rules
        self.settled: Recent[str, Deed] = Recent(_MOST_SETTLED)
        self.unknown: dict[tuple[str, str | None], Deed] = {}

    def add(self, exchange: Exchange) -> None:
        tool, given = ("shell", exchange.command) if exchange.command else (exchange.call.tool, exchange.call.arguments)
        for effect in effects_of(tool, given, self.own_rules):
            deed = _deed(exchange, effect)
            if deed.outcome == "unknown":
                self._note_unknown(deed)
                continue
            self.settled[deed.key] = deed
            earlier = self.unknown.get((deed.verb, deed.target))
            if earlier and effect.harmless_twice and deed.outcome == "confirmed" and _redoes(deed, earlier):
                del self.unknown[deed.verb, deed.target]
        if len(self.unknown) > _MOST_HELD:
            self._merge_down_to(_MOST_UNKNOWN)

    def _note_unknown(self, deed: Deed) -> None:
        if other := self.unknown.get((deed.verb, deed.target)):
            deed = replace(max(deed, other, key=lambda one: one.number), times=deed.times + other.times)
        self.unknown[deed.verb, deed.target] = deed

    def _merge_down_to(self, most: int) -> None:
        for verb, count in Counter(verb for verb, _ in self.unknown).most_common():
            if count > 1 and len(self.unknown) > most:
                for deed in [self.unknown.pop(key) for key in list(self.unknown) if key[0] == verb]:
                    self._note_unknown(replace(deed, target=None))

    def actions(self) -> list[dict[str, Any]]:
        self._merge_down_to(_MOST_UNKNOWN)
        crowded = len(self.unknown) > _MOST_UNKNOWN
        deeds = sorted([*self.settled.values(), *self.unknown.values()], key=lambda deed: deed.number)
        return [deed.as_action(tersely=crowded and deed.outcome == "unknown") for deed in deeds]


def _redoes(deed: Deed, earlier: Deed) -> bool:
    same = deed.target is not None or (deed.text == earlier.text and earlier.times == 1)
    return same and deed.number > earlier.number


def _deed(exchange: Exchange, effect: Effect) -> Deed:
    outcome, receipt = _outcome(exchange, effect)
    return Deed(
        exchange.number,
        key=key_of(exchange.key, effect.verb, effect.target)[:12],
        verb=effect.verb,
        target=effect.target and kept(effect.target),
        text=start_of(exchange.command or f"{exchange.call.tool} {exchange.input}", 160),
        check=effect.check
        if effect.check and len(effect.check) <= 200 and mask(effect.check) == effect.check
        else None,
        at=moment_of(exchange.call.at),
        outcome=outcome,
        receipt=receipt,
    )


def _outcome(exchange: Exchange, effect: Effect) -> tuple[str, str]:
    result, ending = exchange.result, end_of(exchange.output, 200)
    if result is None or not exchange.ended:
        return "unknown", "The transcript ends before its outcome."
    if result.refused:
        return "failed", f"It was not run: {start_of(result.output, 120)}"
    if result.maybe_begun:
        return "unknown", "The person stopped it, perhaps while it ran."
    # A tool has no exit status, and what it says is all there is to go by.
    code = result.exit_code if exchange.command or not result.failed else 1
    status = f"Exit status {code}. " if exchange.command and code is not None else ""
    return outcome_of(effect, code, result.output), f"{status}{ending}".strip() or "It printed nothing."
