"""Record types: what a delegation must ask, and what its result must hold."""

from handoffs.rules.record_types.checking import Faults, ask_faults, definition_faults, result_faults
from handoffs.rules.record_types.definition import Definition, Gate
from handoffs.rules.record_types.sentences import gate_sentence, gate_sentences

__all__ = [
    "Definition",
    "Faults",
    "Gate",
    "ask_faults",
    "definition_faults",
    "gate_sentence",
    "gate_sentences",
    "result_faults",
]
