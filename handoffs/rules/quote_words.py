"""A text as a line of words, figures and punctuation, with its typesetting evened out."""

import re
import unicodedata
from array import array
from bisect import bisect_right

_HYPHENS = "\\-\u2010\u2011\u2012\u2013\u2212\ufe63\uff0d"
_DASHES = f"{_HYPHENS}\u2014\u2015"
DASH_BETWEEN_LETTERS = re.compile(rf"(?<=[^\W\d])[{_DASHES}](?=[^\W\d])")

# Scripts written without spaces, where a quotation may begin at any character.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
_ACCENTS = "".join(char for char in map(chr, range(0x300, 0x2100)) if unicodedata.category(char)[0] == "M")
_SMALL_FIGURES = "¹²³⁰⁴-⁹₀-₉¼-¾⅐-⅞"
_LETTER = rf"[^\W\d_{_UNSPACED}{_SMALL_FIGURES}]"
_LETTER_OR_DIGIT = rf"[^\W_{_UNSPACED}]"
_NUMERAL = r"[\d〇零一二三四五六七八九十百千万萬億亿]"
# The end of a line, or of a page.
_WRAP = r"(?>[ \t]*+\r?\n){1,2}+[ \t]*+"

# Emphasis marks stay between two digits, since 2*3 is not 23.
_UNSEEN = re.compile(
    rf"\xad(?:{_WRAP})?|[\u200b-\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]"
    r"|(?<![\d*_`])[*_`]++|(?<=\d)[*_`]++(?!\d)"
)
_PIECE = re.compile(
    rf"(?P<word>{_LETTER}++(?>[{_ACCENTS}]++{_LETTER}*+|[{_HYPHENS}](?:{_WRAP})?{_LETTER}++)*+)"
    rf"|(?:(?<![\w%.,)])[{_HYPHENS}])?(?:(?<![\w.,)])\.)?\d++(?>[.,，．]\d++)*+"
    r"|(?P<rule>(?<=\|) ?:?-++:? ?(?=\|))"
    rf"|[{_DASHES}]++|[^\s|│]"
)
_JOINT = re.compile(rf"[{_HYPHENS}\s]")
_PLAIN_MARKS = str.maketrans(
    dict.fromkeys('‘’‚‛′ʼ‹›“”„‟″«»"', "'") | dict.fromkeys("\u2010\u2012\u2013\u2014\u2015\u2212", "-") | {"⁄": "/"}
)
_DASH_RUN = re.compile("--+")

_GROUP_GAP = "[ \xa0\u2007\u2009\u202f]"
_LINK = rf"[{_HYPHENS}]"
_FIGURE_LINK = r"[:/⁄'’*_]"
# The points between two pieces that lie inside one figure or word. A year or a decimal starts no group of thousands.
_INSIDE = re.compile(
    "|".join(
        (
            rf"(?<={_LETTER_OR_DIGIT}){_LINK}?{_LETTER_OR_DIGIT}",
            rf"(?<={_LETTER_OR_DIGIT}{_LINK}){_LETTER_OR_DIGIT}",
            rf"(?<=\d){_LINK}{_WRAP}\d|(?<=\d{_LINK}\n)\d",
            rf"(?<=\d){_FIGURE_LINK}\d|(?<=\d{_FIGURE_LINK})\d",
            rf"(?<=\d)(?<!\d{{4}})(?<![.,]\d)(?<![.,]\d\d){_GROUP_GAP}\d{{3}}(?!\d)",
            rf"(?<=\d{_GROUP_GAP})(?<!\d{{4}}.)(?<![.,]\d.)(?<![.,]\d\d.)\d{{3}}(?!\d)",
            rf"(?<={_LINK})[$€£¥₹]|(?<={_LINK}[$€£¥₹])\d",
            rf"(?<={_NUMERAL}){_NUMERAL}",
            rf"(?<=[nN])['’][tT]\b|(?<=\b[nN]on{_LINK} )\w|(?<=\b[uU]n{_LINK} )\w",
        )
    )
)


class Words:
    """`line` holds each piece between two spaces, so a plain search in it can only match whole pieces."""

    def __init__(self, text: str) -> None:
        self._cuts, self._removed = array("I"), array("I", [0])
        self._seen = _UNSEEN.sub(self._cut, text)
        self._starts, self._ends, self.offsets = array("I"), array("I"), array("I")
        known: dict[str, str] = {}
        pieces, offset = [], 0
        for match in _PIECE.finditer(self._seen):
            if match.lastgroup == "rule" and len(match[0].strip()) > 2:
                continue
            written = match[0]
            if (even := known.get(written)) is None:
                even = known[written] = _even(written, is_word=match.lastgroup == "word")
            start, end = match.span()
            for piece in even.split():
                pieces.append(piece)
                self._starts.append(start)
                self._ends.append(end)
                self.offsets.append(offset)
                offset += len(piece) + 1
        self.offsets.append(offset)
        self.line = f" {' '.join(pieces)} "

    def __len__(self) -> int:
        return len(self._starts)

    def between(self, first: int, stop: int) -> list[str]:
        first, stop = (min(max(index, 0), len(self)) for index in (first, stop))
        return self.line[self.offsets[first] : self.offsets[stop]].split()

    def span(self, first: int, last: int) -> tuple[int, int]:
        """Where these pieces, and those between, stand in the original text."""
        return self._original(self._starts[first]), self._original(self._ends[last] - 1) + 1

    def can_start(self, index: int) -> bool:
        return not _INSIDE.match(self._seen, self._starts[index])

    def can_end(self, index: int) -> bool:
        return not _INSIDE.match(self._seen, self._ends[index])

    def _cut(self, match: re.Match[str]) -> str:
        self._cuts.append(match.start() - self._removed[-1])
        self._removed.append(self._removed[-1] + len(match[0]))
        return ""

    def _original(self, at: int) -> int:
        return at + self._removed[bisect_right(self._cuts, at)]


def _even(piece: str, is_word: bool) -> str:
    if is_word:
        # A hyphen at a line's end may or may not belong to the word, so none counts.
        piece = _JOINT.sub("", piece)
    elif piece == "…":
        return ". . ."
    # In parts, since normalising a long run of accents takes quadratic time.
    parts = (
        unicodedata.normalize("NFKC", piece[at : at + 256].translate(_PLAIN_MARKS)) for at in range(0, len(piece), 256)
    )
    return _DASH_RUN.sub("-", "".join(parts).casefold().translate(_PLAIN_MARKS))
