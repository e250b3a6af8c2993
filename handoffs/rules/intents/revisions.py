"""Signs that a message which is neither a stop nor a status question asks for something different.

A person confirms a change and reads an unclear message, so a wrong guess between the two costs little.
"""

from collections.abc import Sequence
from itertools import pairwise

from handoffs.rules.intents.vocabulary import CHANGE_WORDS
from handoffs.rules.intents.wording import Clause

_REQUIREMENT_WORDS = "budget deadline requirement requirements criteria warranty changed moved least within under"
_SIGNS = (CHANGE_WORDS - {"update", "leave", "forget"}) | frozenset(_REQUIREMENT_WORDS.split())
_SIGN_PAIRS = {("we", "need"), ("i", "need"), ("needs", "to"), ("has", "to"), ("should", "be"), ("update", "the")}


def _stops_one_activity(first: str, second: str) -> bool:
    return first in ("stop", "quit") and second.endswith("ing") and second not in ("working", "everything")


def asks_for_change(clauses: Sequence[Clause]) -> bool:
    return any(
        not _SIGNS.isdisjoint(clause.words)
        or any(pair in _SIGN_PAIRS or _stops_one_activity(*pair) for pair in pairwise(clause.words))
        for clause in clauses
    )
