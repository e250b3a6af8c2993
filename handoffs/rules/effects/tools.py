"""MCP tools, judged by their names."""

from __future__ import annotations

from handoffs.rules.effects.effect import Effect, Rule
from handoffs.rules.effects.matching import fits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

MCP = "mcp"
_OWN_SERVER = "handoffs"
_LONGEST_VERB = 100
_WRITES = (
    "add append apply approve archive assign buy cancel close create delete destroy drop edit forward insert invite "
    "modify move pay publish push put remove rename reply revoke save send set submit transition trigger update upload "
    "upsert write"
)
# These write unless the name goes on to read: `post_message`, but `merge_request_list`.
_NOUNS_TOO = "charge comment deploy fork merge patch post purchase refund schedule share transfer"
_READS = (
    "check count describe download fetch find get history info list lookup preview query read retrieve search show "
    "status validate view"
)


def tool_effects(name: str, extra: Sequence[Rule]) -> list[Effect]:
    server, tool = _server_and_tool(name)
    if server.casefold() == _OWN_SERVER or not tool:
        return []
    effects = {rule.verb: rule.effect() for rule in extra if rule.tool and fits(f"{server}.{tool}", rule.tool)}
    if _writes(_words_in(tool)):
        verb = "".join(char if char.isalnum() or char in "._-" else "_" for char in f"{MCP}.{server}.{tool}")
        effects.setdefault(verb[:_LONGEST_VERB], Effect(verb[:_LONGEST_VERB]))
    for effect in effects.values():
        effect.program, effect.decides = MCP, True
    return list(effects.values())


def _server_and_tool(name: str) -> tuple[str, str]:
    """Gemini's `mcp_server_tool` does not show where a server's name with an underscore ends."""
    mark = "__" if name.startswith("mcp__") else "_"
    server, _, tool = name.removeprefix(f"mcp{mark}").partition(mark)
    return server, tool


def _words_in(name: str) -> list[str]:
    spaced = []
    for before, char in zip(f" {name}", name, strict=False):
        spaced.append(" " if not char.isalnum() else f" {char}" if char.isupper() and before.islower() else char)
    return "".join(spaced).casefold().split()


def _writes(words: list[str]) -> bool:
    """The first verb decides, so `get_post` reads and `create_list` writes."""
    writes = dict.fromkeys(_WRITES.split(), True) | dict.fromkeys(_READS.split(), False)
    return next((writes[word] for word in words if word in writes), not set(_NOUNS_TOO.split()).isdisjoint(words))
