"""Turns a pipe table into lines that can be read without the table."""

import re

from handoffs.formats.notes.blocks import Block, Shape
from handoffs.formats.notes.families import NEUTRAL
from handoffs.formats.notes.headings import family_named
from handoffs.formats.notes.inline import plain

_LONGEST_COLUMN_NAME = 80


def is_table_rule(line: str) -> bool:
    return "|" in line and "-" in line and not line.strip("|-:+ ")


def table_blocks(lines: list[str], indent: int) -> list[Block]:
    """`lines` are the header and the rows, without the rule between them."""
    header, *rows = table = [_cells(line) for line in lines]
    if all(len(row) == 2 for row in table) and len({family_named(row[0]) for row in rows} - NEUTRAL) > 1:
        return [Block(Shape.LINE, ": ".join(filter(None, row)), indent) for row in table if any(row)]
    if not rows or any(len(name) > _LONGEST_COLUMN_NAME for name in header):
        return [Block(Shape.ROW, _row_text([], row), indent) for row in table if any(row)]
    filled = {column for row in rows for column, cell in enumerate(row) if cell}
    unused = [name for column, name in enumerate(header) if name and column not in filled]
    blocks = [Block(Shape.ROW, _row_text(header, row), indent) for row in rows if any(row)]
    return [*blocks, Block(Shape.COMMENT, f"Empty columns: {', '.join(unused)}", indent)] if unused else blocks


def _cells(line: str) -> list[str]:
    inner = line.strip().removeprefix("|").removesuffix("|")
    return [plain(cell.replace("\\|", "|")) for cell in re.split(r"(?<!\\)\|", inner)]


def _row_text(header: list[str], row: list[str]) -> str:
    names = header[: len(row)] + [""] * (len(row) - len(header))
    return "; ".join(f"{name}: {cell}" if name else cell for name, cell in zip(names, row, strict=True) if cell)
