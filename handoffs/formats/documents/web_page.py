"""Reads the text that a web page shows."""

import contextlib
import re
from html.parser import HTMLParser

from handoffs.formats.documents.document import Document, Draft, raised, row_text

_UNSHOWN = frozenset({"script", "style", "template", "title", "svg", "iframe", "del"})
_VOID = frozenset({"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "wbr"})
# These may lack an end tag, so hiding one could hide the rest of the page.
_SELF_ENDING = frozenset({"p", "li", "dt", "dd", "td", "th", "tr", "option", "body", "html"})
_BLOCKS = re.compile(
    "address|article|aside|blockquote|button|caption|center|d[dlt]|details|div|fieldset|figcaption|figure|footer|form"
    "|h[1-6r]|header|legend|li|main|nav|[ou]l|option|p|pre|section|summary|table|t[dhr]"
)
_HIDING_STYLE = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_CHARSET = re.compile(rb"<meta[^>]{0,200}charset=[\"']?([\w-]{1,20})", re.IGNORECASE)
# Browsers read these labels as Windows-1252 or Unicode, which are detected without one.
_DETECTED = re.compile("utf.*|unicode.*|.*ascii|latin-?1|iso-?8859-1|.*1252", re.IGNORECASE)


def read_web_page(data: bytes, text: str) -> Document:
    page = _Page()
    # A last tag flushes the text. close() would too, but takes quadratic time over tags that never end.
    page.feed(f"{_as_declared(data) or text}<br>")
    page.end_row()
    page.end_paragraph()
    if not page.draft.has_text:
        page.draft.skip("the page")
    elif page.rawdata:
        page.draft.skip("the end of the page")
    return page.draft.finish()


def _as_declared(data: bytes) -> str | None:
    """Editors often save as UTF-8 and leave the old label, so it counts only for what is not UTF-8."""
    declared = _CHARSET.search(data[:4096])
    if not declared or _DETECTED.fullmatch(charset := declared[1].decode()):
        return None
    with contextlib.suppress(UnicodeError):
        return data.decode("utf-8-sig")
    with contextlib.suppress(LookupError, UnicodeError):
        return data.decode(charset)
    return None


class _Page(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.draft = Draft("html")
        self._words: list[str] = []
        self._cells: list[str] | None = None
        self._open_tables: list[list[int]] = []
        self._paragraphs = self._tables = 0
        self._hiding, self._hiding_depth = "", 0
        self._in_superscript = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if self._hiding_depth:
            self._hiding_depth += tag == self._hiding
        elif _is_unshown(tag, dict(attrs)):
            self._hiding, self._hiding_depth = tag, 1
        elif tag == "table":
            self.end_row()
            self.end_paragraph()
            self._tables += 1
            self._open_tables.append([self._tables, 0])
        elif tag == "tr" and self._open_tables:
            self.end_row()
            self._open_tables[-1][1] += 1
        elif tag in ("td", "th") and self._open_tables:
            self._start_cell()
        else:
            self._mark(tag, opening=True)

    def handle_endtag(self, tag: str) -> None:
        if self._hiding_depth:
            self._hiding_depth -= tag == self._hiding
        elif tag == "table" and self._open_tables:
            self.end_row()
            self._open_tables.pop()
        else:
            self._mark(tag, opening=False)

    def handle_data(self, data: str) -> None:
        if not self._hiding_depth:
            self._words.append(raised(data) if self._in_superscript else data)

    def end_paragraph(self) -> None:
        if self.draft.add(f"paragraph {self._paragraphs + 1}", self._take_words()):
            self._paragraphs += 1

    def end_row(self) -> None:
        if self._cells is not None:
            table, row = self._open_tables[-1]
            self.draft.add(f"table {table}, row {row or 1}", row_text([*self._cells, self._take_words()]))
            self._cells = None

    def _start_cell(self) -> None:
        if self._cells is None:
            self.end_paragraph()
            self._cells = []
        else:
            self._cells.append(self._take_words())

    def _mark(self, tag: str, opening: bool) -> None:
        if tag == "sup":
            self._in_superscript = opening
        elif tag == "br" or _BLOCKS.fullmatch(tag):
            self._in_superscript = False
            # A zero stands for a line break, since the page's own line ends are only spaces.
            self._words.append("\x00")
            if tag != "br" and self._cells is None:
                self.end_paragraph()

    def _take_words(self) -> str:
        lines = (" ".join(line.split()) for line in "".join(self._words).split("\x00"))
        self._words = []
        return "\n".join(filter(None, lines))


def _is_unshown(tag: str, attributes: dict[str, str | None]) -> bool:
    if tag in _VOID or tag in _SELF_ENDING:
        return False
    return tag in _UNSHOWN or "hidden" in attributes or bool(_HIDING_STYLE.search(attributes.get("style") or ""))
