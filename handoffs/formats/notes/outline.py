"""Nests a flat list of blocks under their headings, tags, labels and list items."""

from handoffs.formats.notes.blocks import SECTIONS, Block, Shape
from handoffs.formats.notes.entries import is_entry_line
from handoffs.formats.notes.families import NEUTRAL, Family
from handoffs.formats.notes.headings import family_named, key_family
from handoffs.formats.notes.inline import has_words

# Anything deeper is kept, beside its parent instead of under it.
_MAX_NESTING = 24
_BELOW_EVERY_HEADING = 7


def outline(blocks: list[Block]) -> list[Block]:
    root = Block(Shape.TAG)
    parents = [root]
    footer = _footer_rule(blocks)
    for block in blocks:
        if block is footer:
            del parents[1:]
        if block.shape is Shape.END:
            _close_tag(parents, block.text)
            continue
        while len(parents) > 1 and not _holds(parents[-1], block):
            parents.pop()
        if has_words(block.text) or block.shape is Shape.CODE or (block.text and block.shape not in SECTIONS):
            parents[-1].children.append(block)
            if block.shape not in (Shape.CODE, Shape.COMMENT) and len(parents) < _MAX_NESTING:
                parents.append(block)
    return root.children


def promote_entry_lines(blocks: list[Block]) -> None:
    """Makes headings of bare dates when there are several. A single one is only the note's date."""
    dated = [block for block in blocks if block.shape in (Shape.LINE, Shape.LABEL) and is_entry_line(block.text)]
    if len(dated) > 1 and not any(block.shape is Shape.TAG for block in blocks):
        for block in dated:
            block.shape, block.depth = Shape.HEADING, _BELOW_EVERY_HEADING


def _footer_rule(blocks: list[Block]) -> Block | None:
    """A last rule with only plain lines below it: those sign off the note, not its last section."""
    for block in reversed(blocks):
        if block.shape is not Shape.LINE or key_family(block.text) not in NEUTRAL:
            return block if block.shape is Shape.RULE else None
    return None


def _close_tag(parents: list[Block], name: str) -> None:
    for index in range(len(parents) - 1, 0, -1):
        parent = parents[index]
        if parent.shape is Shape.TAG and name in (parent.text, parent.text.partition(" (")[0]):
            del parents[index:]
            return


def _holds(parent: Block, block: Block) -> bool:
    if parent.shape is Shape.TAG:
        return True
    if parent.shape is Shape.HEADING:
        return block.shape is not Shape.HEADING or block.depth > parent.depth
    if block.shape in (Shape.HEADING, Shape.TAG, Shape.RULE):
        return False
    if block.depth != parent.depth:
        return block.depth > parent.depth
    if parent.shape is Shape.LABEL:
        return _label_holds(parent, block)
    return block.shape is Shape.CODE and not parent.children and parent.text.endswith((":", "："))


def _label_holds(label: Block, block: Block) -> bool:
    """A label has no end of its own: it lasts for one list or paragraph, and never past another family's key."""
    named = family_named(block.text) if block.shape is Shape.LABEL else key_family(block.text)
    if block.shape in (Shape.LABEL, Shape.LINE) and named not in (None, Family.WHY):
        return not label.children and family_named(label.text) in NEUTRAL and block.shape is Shape.LINE
    if not label.children:
        return True
    last = label.children[-1]
    if last.depth > label.depth:
        return False
    if block.shape is Shape.LABEL:
        return last.shape is Shape.LABEL
    if block.shape is Shape.LINE:
        return last.shape is Shape.LINE and not block.after_gap
    return True
