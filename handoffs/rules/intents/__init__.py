"""What a message to a running task asks for.

A message is a stop or a status question only if every clause of it is one, or is a harmless aside. A missed stop waits
for a person, while a false one ends the work, so anything left over makes the message a change or unclear.
"""

from enum import StrEnum

from handoffs.rules.intents.revisions import asks_for_change
from handoffs.rules.intents.statuses import asks_for_status
from handoffs.rules.intents.stops import orders_stop
from handoffs.rules.intents.wording import clauses_of

LONGEST_PLAIN_MESSAGE = 100  # words
_LONGEST_PLAIN_CLAUSE = 35


class Intent(StrEnum):
    STATUS = "status"
    STOP = "stop"
    CHANGE = "change"
    UNCLEAR = "unclear"


def intent_of(text: str) -> Intent:
    clauses = clauses_of(text)
    lengths = [len(clause.words) for clause in clauses]
    if sum(lengths) <= LONGEST_PLAIN_MESSAGE and max(lengths, default=0) <= _LONGEST_PLAIN_CLAUSE:
        if asks_for_status(clauses):
            return Intent.STATUS
        if orders_stop(clauses):
            return Intent.STOP
    return Intent.CHANGE if asks_for_change(clauses) else Intent.UNCLEAR
