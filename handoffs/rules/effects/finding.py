"""From a tool call to its effects."""

from __future__ import annotations

from handoffs.rules.effects.effect import Effect, Rule
from handoffs.rules.effects.programs import built_in_effects, speaks
from handoffs.rules.shell import UNREAD, Command, commands

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence


def effects_of(tool: str, tool_input: object, extra: Sequence[Rule] = ()) -> list[Effect]:
    """At most one for each verb and target. `tool` is "shell", with the line as its input, or an MCP tool's name."""
    if tool.startswith("mcp_"):
        from handoffs.rules.effects.tools import tool_effects

        return tool_effects(tool, extra)
    if tool != "shell" or not isinstance(tool_input, str):
        return []
    found = commands(tool_input)
    voices: dict[str, int] = {}
    for command in filter(speaks, found):
        voices[command.words[0]] = voices.get(command.words[0], 0) + 1
    effects: dict[tuple[str, str | None], Effect] = {}
    for command in found:
        for effect in _of_command(command, extra):
            effect.program, effect.wrapped = command.words[0], command.wrapped
            effect.decides, effect.alone = command.decides, command.alone
            effect.ends_line = command is found[-1] and command.decides and not _hides_errors(tool_input)
            effect.times = None if command.may_repeat else effect.times
            _add(effects, effect)
    for effect in effects.values():
        effect.sole_voice &= voices.get(effect.program, 0) <= (effect.times or 1)
        if effect.verb.startswith("git.") and effect.times != effects.get(("git.push", None), effect).times:
            effect.times = None  # git's report does not say which of the pushes was the forced one
    # With no target it may be any of the others, which would then block it as repeats.
    for key in [(verb, target) for verb, target in effects if target and (verb, None) in effects]:
        effect = effects.pop(key)
        effect.target = None
        _add(effects, effect)
    return list(effects.values())


def _hides_errors(line: str) -> bool:
    return any(mark in line.replace("2>&1", "") for mark in ("2>", "&>", ">&")) or (
        "2>&1" in line and line.count(">") > 1
    )


def _of_command(command: Command, extra: Sequence[Rule]) -> list[Effect]:
    if command.words == [UNREAD]:
        return [Effect("shell.unread")]
    built_in = built_in_effects(command)
    if not extra:
        return built_in
    from handoffs.rules.effects.matching import follows

    own = {rule.verb: rule.effect() for rule in extra if rule.words and follows(command.words, rule.words)}
    return [*own.values(), *(effect for effect in built_in if effect.verb not in own)]


def _add(effects: dict[tuple[str, str | None], Effect], effect: Effect) -> None:
    first = effects.setdefault((effect.verb, effect.target), effect)
    if first is not effect:
        first.wrapped |= effect.wrapped
        first.decides &= effect.decides
        first.harmless_twice &= effect.harmless_twice
        first.times = first.times and effect.times and first.times + effect.times
        first.sole_voice &= effect.sole_voice and first.program == effect.program
