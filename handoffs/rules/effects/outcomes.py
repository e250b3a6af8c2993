"""What a finished call proves. Whatever is not proved is unknown."""

from __future__ import annotations

from handoffs.rules.effects.effect import Effect

CONFIRMED, FAILED, UNKNOWN = "confirmed", "failed", "unknown"

_TIMED_OUT = 124
_SIGNALLED = range(129, 193)
# `curl -s` prints nothing, so its status is all that it says.
_NEVER_CONNECTED = (("curl", 6), ("curl", 7))


def outcome_of(effect: Effect, exit_code: int | None, output: str) -> str:
    """`exit_code` is the whole line's, or None where the agent's program does not give it."""
    if exit_code is not None and (exit_code < 0 or exit_code == _TIMED_OUT or exit_code in _SIGNALLED):
        return UNKNOWN
    from handoffs.rules.effects import messages

    if answered := messages.http_answer(effect, output):
        return answered
    if exit_code == 0 and effect.decides:
        return CONFIRMED
    if effect.alone and effect.times == 1 and (effect.program, exit_code) in _NEVER_CONNECTED:
        return FAILED
    said = messages.verdicts(effect, output)
    if not said and exit_code and effect.ends_line and effect.times == 1 and effect.verb.startswith("git."):
        from handoffs.rules.effects.pushes import never_went_out

        return FAILED if never_went_out(exit_code, output) else UNKNOWN
    # Each attempt must be accounted for. The last may have mended the others, as in `git push || git push -u`.
    if len(said) != effect.times or UNKNOWN in said:
        return UNKNOWN
    return said[-1] if said[-1] == CONFIRMED or CONFIRMED not in said else UNKNOWN
