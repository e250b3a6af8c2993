"""Cuts a note's text into a flat list of blocks.

Notes are only partly Markdown. A CommonMark parser runs `Key: value` lines together, swallows what XML-like
tags hold, and drops surplus table cells and deeply nested lists, so this reads line by line instead.
"""

import re
import textwrap

from handoffs.formats.notes.blocks import MAX_RECORDS, Block, Shape, too_many_records
from handoffs.formats.notes.families import NEUTRAL, Family
from handoffs.formats.notes.headings import LONGEST_HEADING, family_named, key_family, split_key
from handoffs.formats.notes.inline import has_words, is_bold, plain
from handoffs.formats.notes.marks import read_mark
from handoffs.formats.notes.tables import is_table_rule, table_blocks

# Short items share a record, but never this many to each.
_MAX_BLOCKS = MAX_RECORDS * 10
_QUOTE = re.compile(r"^(?: {0,3}>(?: |$))+")
_FENCE = re.compile(r"(`{3,}+)[^`]*$|(~{3,}+)[^~]*$")
_HASHES = re.compile(r"(#{1,6})(?!#)(\s*)(.*)")
_BANNER = re.compile(r"(?:={2,}+|-{3,}+) ?([^=\s-].*)(?:==|---)")
_BULLET = re.compile(r"(?:[-*+–—]|\d{1,3}[.)]|\(\d{1,3}\))(?:\s+|$)|[•◦▪‣●○・·]\s*|\d{1,3}[、．）]\s*")
_BOX = re.compile(r"\[[ xX-]?\]\s|[✅✔✓☑☒☐⬜❌]")
_OPENING_TAG = re.compile(r"<([^\W\d][\w-]{0,60})(\s[^<>]{0,200})?>")
_CLOSING_TAG = re.compile(r"</([^\W\d][\w-]{0,60})>")
_INLINE_TAGS = frozenset({"a", "b", "i", "em", "strong", "code", "kbd", "span"})
_NEXT_KEY = re.compile(r"(?: [/|／] |／|; |(?<=\.) |(?<=[。；]))(?=([^:：/|;.。；]{1,30})[:：])")
_SENTENCE_ENDS = (".", "!", "?", "。", "！", "？")


def scan(text: str) -> list[Block]:
    return _Scanner(text).scan()


class _Scanner:
    def __init__(self, text: str) -> None:
        self.lines = textwrap.dedent(text.expandtabs(4)).split("\n")
        self.position = 0
        self.closed_tags = set(_CLOSING_TAG.findall(text)) - _INLINE_TAGS
        self.blocks: list[Block] = []
        self.after_gap = True

    def scan(self) -> list[Block]:
        while self.position < len(self.lines):
            indent, line = self._peek()
            self.position += 1
            if line:
                self._read(indent, line)
            else:
                self.after_gap = True
        return self.blocks

    def _peek(self, ahead: int = 0) -> tuple[int, str]:
        index = self.position + ahead
        line = _QUOTE.sub("", self.lines[index]) if index < len(self.lines) else ""
        return len(line) - len(line.lstrip()), line.strip()

    def _add(self, shape: Shape, text: str = "", depth: int = 0) -> None:
        if len(self.blocks) > _MAX_BLOCKS:
            raise too_many_records()
        self.blocks.append(Block(shape, text, depth, self.after_gap))
        self.after_gap = False

    def _read(self, indent: int, line: str) -> None:
        if fence := _FENCE.match(line):
            self._read_fence(indent, line, fence[1] or fence[2])
        elif line.startswith("<!--"):
            self._read_comment(indent, line)
        elif _is_rule(line):
            self._add(Shape.RULE)
        elif heading := _heading(indent, line):
            self._add(Shape.HEADING, *heading)
        elif self._starts_table(line, self._peek()[1]):
            self._read_table(indent, line)
        elif self._has_tag(line):
            self._read_tags(indent, line)
        elif self._is_underlined(line):
            self._add(Shape.HEADING, plain(line), 1 if self._peek()[1].startswith("=") else 2)
            self.position += 1
        else:
            self._read_prose(indent, line)

    def _read_fence(self, indent: int, opening: str, fence: str) -> None:
        lines = [opening]
        while self.position < len(self.lines):
            closing, line = self._peek()[1], self.lines[self.position]
            self.position += 1
            lines.append((line[:indent].lstrip() + line[indent:]).rstrip())
            if closing.startswith(fence) and not closing.strip(fence[0]):
                break
        self._add(Shape.CODE, "\n".join(lines).rstrip(), indent)

    def _read_comment(self, indent: int, opening: str) -> None:
        lines = [opening.removeprefix("<!--")]
        while "-->" not in lines[-1] and self._peek()[1]:
            lines.append(self._peek()[1])
            self.position += 1
        self._add(Shape.COMMENT, plain(" ".join(lines).replace("-->", " ")), indent)

    @staticmethod
    def _starts_table(line: str, following: str) -> bool:
        return "|" in line and (is_table_rule(following) or (line[0] == line[-1] == following[:1] == "|"))

    def _read_table(self, indent: int, header: str) -> None:
        lines = [header]
        while "|" in (line := self._peek()[1]) and (line[0] == "|" or header[0] != "|"):
            self.position += 1
            if not is_table_rule(line):
                lines.append(line)
        for block in table_blocks(lines, indent):
            self._add(block.shape, block.text, indent)

    def _has_tag(self, line: str) -> bool:
        tag = _OPENING_TAG.match(line) or _CLOSING_TAG.fullmatch(line, max(line.rfind("</"), 0))
        return tag is not None and tag[1] in self.closed_tags

    def _read_tags(self, indent: int, line: str) -> None:
        position = 0
        while position < len(line):
            if (tag := _OPENING_TAG.match(line, position)) and tag[1] in self.closed_tags:
                attributes = (tag[2] or "").strip().replace('"', "")
                self._add(Shape.TAG, spaced(tag[1]) + (f" ({attributes})" if attributes else ""))
                position = tag.end()
                continue
            tag = next((tag for tag in _CLOSING_TAG.finditer(line, position) if tag[1] in self.closed_tags), None)
            if content := line[position : tag.start() if tag else None].strip():
                self._add_prose(indent, content)
            if tag:
                self._add(Shape.END, spaced(tag[1]))
            position = tag.end() if tag else len(line)

    def _is_underlined(self, line: str) -> bool:
        underline = self._peek()[1]
        if len(underline) < 3 or len(line) > LONGEST_HEADING or _BULLET.match(line):
            return False
        keyed = split_key(plain(line))
        if keyed and keyed[1] and family_named(keyed[0]) not in NEUTRAL:
            return False
        if not underline.strip("="):
            return True
        # Dashes also end front matter and part sections, so the line must stand alone to be their heading.
        alone = self.after_gap or self.blocks[-1].shape is Shape.HEADING or (not keyed and len(underline) > 3)
        return not underline.strip("-") and alone and not line.endswith(_SENTENCE_ENDS)

    def _read_prose(self, indent: int, line: str) -> None:
        lines = [line]
        while self._continues(indent, lines[-1]):
            lines.append(self._peek()[1])
            self.position += 1
        self._add_prose(indent, " ".join(lines))

    def _continues(self, indent: int, previous: str) -> bool:
        """Whether the coming line is the rest of a wrapped one, rather than a statement of its own."""
        next_indent, line = self._peek()
        if not line or previous.rstrip("*").endswith((":", "：", ": |", ": >")) or is_bold(previous):
            return False
        following = self._peek(1)[1]
        if (
            any(opening.match(line) for opening in (_FENCE, _BULLET, _BOX, _BANNER))
            or line.startswith(("#", "|", "<!--"))
            or line.endswith((":", "："))
            or _is_rule(line)
            or is_bold(line)
            or is_table_rule(following)
            or self._has_tag(line)
            or split_key(plain(line))
            or read_mark(line)[0]
            or _is_bare_heading(plain(line))
            or _is_bare_heading(plain(previous))
        ):
            return False
        if next_indent > indent or previous.endswith((",", "，", "、")):
            return True
        if previous.endswith(_SENTENCE_ENDS):
            return False
        return len(previous) >= (40 if line[0].islower() else 72)

    def _add_prose(self, indent: int, line: str) -> None:
        if bullet := _BULLET.match(line):
            self._add(Shape.ITEM, plain(line[bullet.end() :]), indent)
            return
        text = plain(line)
        if text.endswith((": |", ": >", ": |-", ": >-")):
            text = text.rstrip("|>- ")
        if _is_bare_heading(text):
            self._add(Shape.LABEL, text, indent)
        elif _BOX.match(text):
            self._add(Shape.ITEM, text, indent)
        else:
            for part in _split_at_keys(text):
                introduces = part.endswith((":", "：")) or (is_bold(line) and not _is_statement(part))
                self._add(Shape.LABEL if introduces else Shape.LINE, part, indent)


def spaced(name: str) -> str:
    """A tag's or a JSON key's name as words. File names and paths stay as they are."""
    if not re.fullmatch(r"[\w-]+", name) or not has_words(name):
        return name
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|_|(?<!\d)-", " ", name)
    return " ".join(words.split()).capitalize()


def _is_rule(line: str) -> bool:
    return len(line) >= 3 and not line.strip("-=*_─━═—+| ")


def _is_statement(text: str) -> bool:
    return text.endswith(_SENTENCE_ENDS) or split_key(text) is not None


def _is_bare_heading(text: str) -> bool:
    if len(text) > 40 or text.endswith((".", "。", "!")) or split_key(text):
        return False
    return family_named(text) not in (None, Family.WRAPPER)


def _heading(indent: int, line: str) -> tuple[str, int] | None:
    if banner := _BANNER.fullmatch(line):
        return plain(banner[1].rstrip("=- ")), 2
    hashes = _HASHES.fullmatch(line)
    # "#12 is merged" is no heading, but "#Goal" and "##Plan" are.
    if hashes and indent < 4 and (hashes[2] or len(hashes[1]) > 1 or family_named(hashes[3])):
        bare = hashes[3].rstrip("#")
        return plain(bare if bare.endswith(" ") else hashes[3]), len(hashes[1])
    return None


def _split_at_keys(text: str) -> list[str]:
    """Parts `Goal: a / Constraints: b`, and leaves any other slash alone."""
    if key_family(text) is None:
        return [text]
    parts, start = [], 0
    for separator in _NEXT_KEY.finditer(text):
        if family_named(separator[1]) not in NEUTRAL:
            parts.append(text[start : separator.start()].strip())
            start = separator.end()
    return [*parts, text[start:].strip()]
