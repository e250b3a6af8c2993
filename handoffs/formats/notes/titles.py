"""Takes the title off the top of a note, so that the rest reads the same with it or without."""

import re

from handoffs.formats.notes.blocks import Block, Shape
from handoffs.formats.notes.entries import is_dated
from handoffs.formats.notes.families import NEUTRAL
from handoffs.formats.notes.headings import LONGEST_HEADING, family_named, key_family, recognise, split_key
from handoffs.formats.notes.inline import has_words
from handoffs.formats.notes.marks import read_mark

_MOST_TITLE_LINES = 4
_LONGEST_PLAIN_TITLE = 80
_TITLE_KEYS = frozenset({"title", "subject", "titel", "titre", "título", "标题", "タイトル"})
_NAMES_A_NOTE = re.compile(r"hand-?(off|over)|report|project|notes\b|übergabe|交接|引き?継ぎ", re.IGNORECASE)
_INSTRUCTION = re.compile(r"(never|always|do not|don['’]t|must)\b", re.IGNORECASE)


def take_title(blocks: list[Block]) -> tuple[str | None, list[Block]]:
    """The title, with stacked ones joined, and the blocks that are left."""
    titles: list[str] = []
    blocks = list(blocks)
    index, below_heading = 0, False
    while index < len(blocks) - 1 and len(titles) < _MOST_TITLE_LINES:
        block = blocks[index]
        if block.shape is Shape.RULE:
            index += 1
        elif title := _stated_title(block):
            titles.append(title)
            del blocks[index]
        elif _is_title(block, blocks[index + 1 :], plain_allowed=not below_heading and index == 0):
            below_heading = block.shape is Shape.HEADING
            titles.append(block.text.rstrip(":："))
            del blocks[index]
        elif _is_front_matter(blocks, index):
            index += 1
        else:
            break
    return " — ".join(dict.fromkeys(titles)) or None, blocks


def _stated_title(block: Block) -> str | None:
    keyed = split_key(block.text) if block.shape is Shape.LINE and len(block.text) <= LONGEST_HEADING else None
    return keyed[1].strip("\"'") if keyed and keyed[0].casefold() in _TITLE_KEYS else None


def _is_front_matter(blocks: list[Block], index: int) -> bool:
    block = blocks[index]
    return index > 0 and not block.after_gap and block.shape in (Shape.LINE, Shape.LABEL, Shape.ITEM)


def _is_title(block: Block, rest: list[Block], plain_allowed: bool) -> bool:
    if not has_words(block.text) or len(block.text) > LONGEST_HEADING or key_family(block.text) not in NEUTRAL:
        return False
    if block.shape is Shape.HEADING:
        return _is_title_heading(block, rest)
    return plain_allowed and block.shape in (Shape.LINE, Shape.LABEL) and _is_title_line(block, rest[0])


def _is_title_heading(heading: Block, rest: list[Block]) -> bool:
    family, exact = recognise(heading.text)
    peers = [block for block in rest if block.shape is Shape.HEADING and block.depth <= heading.depth]
    is_stacked = is_dated(heading.text) and any(peer.depth == heading.depth and is_dated(peer.text) for peer in peers)
    if is_stacked and not (peers[0] is rest[0] and is_dated(rest[0].text)):
        return False
    if peers and peers[0] is rest[0]:
        return not exact or family in NEUTRAL
    if family not in NEUTRAL:
        # "Next steps for the export" over a list says what the list is; over sections it names the note.
        return not exact and heading.depth == 1 and not peers and _opens_a_section(rest[0])
    return heading.depth == 1 or (not peers and not exact and any(map(_opens_a_section, rest)))


def _opens_a_section(block: Block) -> bool:
    return block.shape in (Shape.HEADING, Shape.TAG) or key_family(block.text) not in NEUTRAL


def _is_title_line(line: Block, following: Block) -> bool:
    text = line.text
    if len(text) > _LONGEST_PLAIN_TITLE or text.endswith((".", "!", "?", "。", ",", ";")):
        return False
    if family_named(text) not in NEUTRAL or read_mark(text)[0] or _INSTRUCTION.match(text):
        return False
    if keyed := split_key(text):
        introduces_a_list = not keyed[1] and following.shape is Shape.ITEM
        above_title = following.shape is Shape.HEADING and following.depth == 1
        return not introduces_a_list and (above_title or _NAMES_A_NOTE.search(keyed[0]) is not None)
    return following.after_gap or following.shape is not Shape.LINE or split_key(following.text) is not None
