"""The bytes that the ledger adds to an uninterrupted chain, against the same chain on A2A alone.

Bytes are the compact JSON bodies of requests and replies, without headers. How often an agent asks in vain depends on
the clock, so on both sides a wait counts as its last read, and the size of a vain one is given apart.
"""

import json
from collections import Counter
from collections.abc import Iterable, Iterator

from benchmarks.measuring import Result
from tests.chain import variants
from tests.chain.agents.calls import rpc
from tests.chain.chain import Chain
from tests.chain.lives import Agent
from tests.chain.relay import Call
from tests.chain.stage import Stage

MOST_ADDED = 0.3
_TO_DELEGATE = ("delegate", "read")
_FIELDS_SHOWN = 12


def _size(calls: Iterable[Call]) -> int:
    return sum(len(call.data) + len(call.content) for call in calls)


def _counted(agents: Iterable[Agent], *steps: str) -> Iterator[Call]:
    """With no steps named, all. The sourcing agent's list that finds nothing is the harness's own."""
    for agent in agents:
        last_read = [call for call in agent.calls if call.step == "read"][-1:]
        others = [call for call in agent.calls if call.step != "read" and call.reply.get("items") != []]
        yield from (call for call in [*others, *last_read] if not steps or call.step in steps)


def _against(ours: int, bare: int) -> str:
    return f"{ours:,} against {bare:,} bytes, {ours / bare - 1:+.0%}"


def _delegating(chain: Chain) -> list[Agent]:
    return [chain.orchestrator, chain.coordinator]


def _compare(name: str, chain: Chain, bare: int) -> Result:
    agents = _delegating(chain)
    headline = _size(_counted(agents, *_TO_DELEGATE))
    fuller = {
        "with their briefings and run calls": _counted(agents, *_TO_DELEGATE, "start"),
        "with their listing, taking, completing and finishing too": _counted(agents),
        "with the sourcing agent's link too, which is every body": _counted([*agents, chain.sourcing, chain.sender]),
    }
    lines = [f"{_against(headline, bare)} (at most {MOST_ADDED:+.0%})"]
    lines += [f"{label}: {_against(_size(calls), bare)}" for label, calls in fuller.items()]
    lines.append(f"the replies' costliest fields: {_fields(_counted(agents, *_TO_DELEGATE))}")
    subject = f"{name}, what the two delegating agents send and read to get the answer"
    return Result(subject, "\n          ".join(lines), met=headline <= bare * (1 + MOST_ADDED))


def _fields(calls: Iterable[Call]) -> str:
    costs = Counter[str]()
    for call in calls:
        for name, value in call.reply.items():
            # Less the braces, and with its comma.
            costs[name] += len(json.dumps({name: value}, separators=(",", ":"), ensure_ascii=False).encode()) - 1
    return ", ".join(f"{name} {size}" for name, size in costs.most_common(_FIELDS_SHOWN))


def _vain_read(chain: Chain) -> int:
    """The orchestrator's first, which it makes as the coordinator is only starting."""
    return _size([next(call for call in chain.orchestrator.calls if call.step == "read")])


def _blocking_send(stage: Stage, chain: Chain) -> int:
    """The least that A2A can do: one call that waits, and leaves the caller no task id until it is over."""
    caller = Agent()
    message = next(_counted([chain.coordinator], "delegate")).body["params"]["message"]
    url = stage.relay.line(stage.remote, caller.handle) + "/"
    rpc(url, "SendMessage", message=message, configuration={"historyLength": 0})
    return _size(caller.calls)


def measure(stage: Stage) -> tuple[list[Result], list[str]]:
    """The results, and further figures that have no target."""
    pulled, sent, alone = (Chain(stage, variant).play() for variant in (variants.PULL, variants.A2A, variants.ALONE))
    # The coordinator's calls to its own desk are left out: an A2A agent would be one process with it.
    bare = _size(_counted(_delegating(alone), *_TO_DELEGATE))
    message, bare_message = (next(_counted([agent], "delegate")).data for agent in (sent.sender, alone.coordinator))
    vain, bare_vain = map(_vain_read, (pulled, alone))
    hop = _size(_counted([sent.coordinator], *_TO_DELEGATE))
    return [_compare("Pulling", pulled, bare), _compare("A2A", sent, bare)], [
        f"Handoffs' own A2A message, and a bare one: {_against(len(message), len(bare_message))}",
        f"Each read that finds no answer yet: {_against(vain, bare_vain)}",
        f"The coordinator's hop, and one blocking SendMessage: {_against(hop, _blocking_send(stage, alone))}",
    ]
