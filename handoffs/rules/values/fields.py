"""The names of fields and candidates."""

import re

from handoffs.rules.values.comparing import folded
from handoffs.rules.values.scanning import tidy

_GAP = r"[\s_\-\u2010-\u2015\u2212\uff0d\uff3f]++"


def field_key(name: str) -> str:
    """Equal for two spellings of one name. A gap counts only between digits: model 1-12 is not model 11-2."""
    parts = re.split(rf"(?<=\d){_GAP}(?=\d)", tidy(name))
    return "_".join(re.sub(_GAP, "", folded(part)) for part in parts) or folded(name)


def field_label(name: str) -> str:
    label = tidy(name.replace("_", " ")) or name
    has_own_case = any(map(str.isupper, label.partition(" ")[0]))  # pH, iOS
    return label if has_own_case else label[:1].title() + label[1:]
