"""The one reader of figures, for what is typed, sent and quoted alike."""

import unicodedata

from handoffs.rules.values.dates import blanked, dates_in
from handoffs.rules.values.figure import Figure
from handoffs.rules.values.quantities import quantities_in

# One character for one, so that a figure's place is the same in the original.
_PLAIN = {
    **dict.fromkeys(map(ord, "\u00a0\u2007\u2009\u202f\u3000"), " "),
    **dict.fromkeys(map(ord, "\u2010\u2011\u2012\u2013\u2212"), "-"),
    **dict.fromkeys(map(ord, "\u2019\u02bc"), "'"),
    **{full_width: chr(full_width - 0xFEE0) for full_width in range(0xFF01, 0xFF5F)},
    0xFFE5: "¥",
    # A tab parts two cells of a table: "2<tab>500" is not 2500.
    ord("\t"): "\n",
}
_LONGEST_FIGURE = 80


def plain_characters(text: str) -> str:
    return text.translate(_PLAIN)


def scan(text: str) -> list[Figure]:
    """The figures in a text, in order."""
    text = plain_characters(text)
    dates = list(dates_in(text))
    return sorted([*dates, *quantities_in(blanked(text, dates))])


def tidy(text: str) -> str:
    """Without the invisible characters and odd spacing that come with pasting."""
    visible = "".join(character for character in text if unicodedata.category(character) != "Cf")
    return " ".join(unicodedata.normalize("NFC", visible).split())


def sole_figure(text: str) -> Figure | None:
    """The figure that is the whole of a tidy text, but for a full stop."""
    if len(text) > _LONGEST_FIGURE:
        return None
    figures = scan(text)
    if len(figures) != 1 or figures[0].start or text[figures[0].end :] not in ("", "."):
        return None
    is_score = figures[0].numbers and "/" in text
    return None if is_score else figures[0]
