"""Gates in words. Fields keep their spelling, since a delegate has to write them."""

import json
import re

from handoffs.rules.record_types.definition import Definition, Gate
from handoffs.rules.values import comparison_words, sort_of

_PATH = r"\w+(?:\.\w+)*"
_EACH = rf"({_PATH})\[\*?\]\.({_PATH})"
_PHRASES = {
    _EACH: r"every \2 in \1",
    rf"({_PATH})\[\*?\]": r"each of \1",
    rf"sum\({_EACH}\)": r"the sum of every \2 in \1",
    rf"max\({_EACH}\)": r"the highest \2 in \1",
    rf"min\({_EACH}\)": r"the lowest \2 in \1",
    rf"avg\({_EACH}\)": r"the average \2 in \1",
    rf"length\(({_PATH})\)": r"the length of \1",
}


def gate_sentences(definition: Definition) -> list[str]:
    return [gate_sentence(gate) for gate in definition.gates]


def gate_sentence(gate: Gate) -> str:
    if gate.value_from:
        wanted = f"{comparison_words(gate.op, None)} the ask's {gate.value_from}"
    else:
        values = gate.value if isinstance(gate.value, list) else [gate.value]
        shown = ", ".join(json.dumps(value, ensure_ascii=False) for value in values)
        wanted = f"{comparison_words(gate.op, sort_of(gate.value))} {shown}"
    rule = f"{_subject(gate.field)} {wanted}."
    return f"{gate.text.rstrip('. ')}: {rule}" if gate.text else rule[0].upper() + rule[1:]


def _subject(field: str) -> str:
    for pattern, phrase in _PHRASES.items():
        if match := re.fullmatch(pattern, field.strip()):
            return match.expand(phrase)
    return f"the result's {field}"
