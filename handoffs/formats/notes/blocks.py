"""The pieces that a note is cut into."""

from dataclasses import dataclass, field
from enum import Enum, auto

from handoffs.formats.errors import UnreadableFile

MAX_RECORDS = 5_000


class Shape(Enum):
    HEADING = auto()
    LABEL = auto()  # A line that introduces the next ones: "Constraints:", or one all in bold.
    TAG = auto()  # An XML-like tag or a JSON key, which lasts until its END.
    END = auto()
    ITEM = auto()
    ROW = auto()  # Of a table, or a flat JSON object. Its keys are column names.
    LINE = auto()
    CODE = auto()
    COMMENT = auto()
    RULE = auto()


SECTIONS = frozenset({Shape.HEADING, Shape.LABEL, Shape.TAG})


@dataclass(eq=False, slots=True)
class Block:
    shape: Shape
    text: str = ""
    depth: int = 0  # A heading's level, or any other block's indent.
    after_gap: bool = False
    children: list["Block"] = field(default_factory=list)


def too_many_records() -> UnreadableFile:
    return UnreadableFile(
        f"The note would make more than {MAX_RECORDS:,} records. Cut it down to what the next run needs, or split it."
    )
