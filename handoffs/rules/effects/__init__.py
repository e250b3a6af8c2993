"""Which tool calls act on the outside world, and what a call's result proves.

A hook loads this on every tool call, so the modules that know a program are loaded only when it is seen.
"""

from handoffs.rules.effects.effect import EVERYDAY, Effect, Rule
from handoffs.rules.effects.finding import effects_of
from handoffs.rules.effects.outcomes import outcome_of

__all__ = ["EVERYDAY", "Effect", "Rule", "effects_of", "outcome_of"]
