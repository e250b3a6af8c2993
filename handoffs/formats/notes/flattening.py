"""Writes an item and its sub-items as one text."""

from handoffs.formats.notes.blocks import Block, Shape


def flatten(text: str, children: list[Block]) -> str:
    if not children:
        return text
    if children[0].shape is Shape.CODE:
        return f"{text}\n{flatten_all(children)}"
    joint = " " if text.endswith((":", "：", ".", "。", "?")) else ": "
    return text + joint + flatten_all(children)


def flatten_all(blocks: list[Block]) -> str:
    pieces: list[str] = []
    for block in blocks:
        if pieces and (block.shape is Shape.CODE or pieces[-1].endswith("```")):
            pieces.append("\n")
        elif pieces:
            pieces.append(" " if pieces[-1].endswith((".", "。", "?", "!", ";", ",")) else "; ")
        pieces.append(flatten(block.text, block.children))
    return "".join(pieces)
