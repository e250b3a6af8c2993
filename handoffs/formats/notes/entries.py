"""Finds dated entries stacked in one note, and which of them is the latest."""

import re
from itertools import pairwise

from handoffs.formats.notes.blocks import SECTIONS, Block
from handoffs.formats.notes.families import NEUTRAL, Family
from handoffs.formats.notes.headings import LONGEST_HEADING, recognise

Moment = tuple[int, ...]

_MONTHS = (
    "january|januar|janvier|enero|janeiro|jan",
    "february|februar|février|febrero|fevereiro|feb",
    "march|märz|mars|marzo|março|mar",
    "april|avril|abril|apr",
    "mayo|maio|may|mai",
    "june|juni|juin|junio|junho|jun",
    "july|juli|juillet|julio|julho|jul",
    "august|août|agosto|aug",
    "september|septembre|septiembre|setembro|sept|sep",
    "october|oktober|octobre|octubre|outubro|oct",
    "november|novembre|noviembre|novembro|nov",
    "december|dezember|décembre|diciembre|dezembro|dec",
)
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})\b\.?"
_YEAR = r"(?:,? (?:de )?(?P<year>\d{4}))?"
_DATES = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"(?<!\d)(?P<year>(?:19|20)\d\d)[-/.年] ?(?P<month>\d\d?)[-/.月] ?(?P<day>\d\d?)日?",
        r"(?<!\d)(?P<day>\d\d?)\.(?P<month>\d\d?)\.(?P<year>\d{4})",
        r"(?<!\d)(?P<day>\d\d?)(?P<ambiguous>[/-])(?P<month>\d\d?)[/-](?P<year>\d{4})",
        rf"\b{_MONTH} (?P<day>\d\d?)(?:st|nd|rd|th)?\b{_YEAR}",
        rf"\b(?P<day>\d\d?)(?:st|nd|rd|th|er|\.)? (?:de )?{_MONTH}{_YEAR}",
    )
]
_TIME = re.compile(r"(?<!\d)(\d\d?):(\d\d)(?::\d\d(?:\.\d+)?)?(?: ?([ap])m)?(?: ?(?:z|utc)\b)?", re.IGNORECASE)
_ENTRY_WORD = "session|entry|handoff|update|run|iteration|sitzung|sesión|sessão|会话|セッション"
_NUMBER = re.compile(rf"\b(?:{_ENTRY_WORD}):? ?#?(\d{{1,5}})(?![\d/.-])", re.IGNORECASE)
_BESIDE_A_DATE = re.compile(rf"(?>{_ENTRY_WORD}|date|datum|fecha|data|日期|日付|[a-z]{{3,6}}day|t|\W)*+", re.IGNORECASE)


def is_dated(text: str) -> bool:
    return _moment(text, month_first=False) is not None


def date_in(text: str) -> str | None:
    """The entry's date as typed, or else its number."""
    match = next(filter(None, (pattern.search(text) for pattern in (*_DATES, _NUMBER))), None)
    return match[0] if match else None


def is_entry_line(text: str) -> bool:
    """True of a line that holds only a date or an entry's number, and so may head an entry with no markup."""
    if len(text) > 60 or not is_dated(text):
        return False
    for pattern in (*_DATES, _TIME, _NUMBER):
        text = pattern.sub(" ", text)
    return _BESIDE_A_DATE.fullmatch(text) is not None


def find_entries(siblings: list[Block]) -> dict[Block, bool]:
    """Maps each block that is an entry, or part of one, to whether that entry is the latest."""
    # "Done, 3 May" does not outdate "Next steps, 2 May": only like is compared with like.
    stacks: dict[Family | None, list[Block]] = {}
    for block in siblings:
        if block.shape in SECTIONS and is_dated(block.text):
            family = recognise(block.text).family
            stacks.setdefault(None if family in NEUTRAL else family, []).append(block)
    found: dict[Block, bool] = {}
    for stack in stacks.values():
        latest = _latest(stack)
        found |= {entry: entry is latest for entry in stack}

    # Sections on the same level as the entries belong to the entry above, unless they close the whole note.
    entries = stacks.get(None, [])
    members = set(entries)
    owner = None
    for block in siblings:
        if block in members:
            owner = None if block is entries[-1] and block.children else block
        elif owner is not None:
            found.setdefault(block, found[owner])
    return found


def _latest(entries: list[Block]) -> Block | None:
    """None when that depends on whether 03/04 is in March or in April."""
    answers = set()
    for month_first in (False, True):
        moments = [_moment(entry.text, month_first) or () for entry in entries]
        if any(moment[1] > 12 for moment in moments):
            continue
        moments = _comparable(moments)
        newest = max(moments)
        tied = [entry for entry, moment in zip(entries, moments, strict=True) if moment == newest]
        newest_first = moments[0] > moments[-1] and all(above >= below for above, below in pairwise(moments))
        answers.add(tied[0] if newest_first else tied[-1])
    return answers.pop() if len(answers) == 1 else None


def _comparable(moments: list[Moment]) -> list[Moment]:
    """Leaves out the dates, or the years, unless every entry has one."""
    if all(moment[-1] for moment in moments) and not all(moment[1] for moment in moments):
        return [moment[-1:] for moment in moments]
    return moments if all(moment[0] for moment in moments) else [moment[1:] for moment in moments]


def _moment(text: str, month_first: bool) -> Moment | None:
    """Year, month, day, minute of the day and entry number, with zero for what is not given."""
    if len(text) > LONGEST_HEADING:
        return None
    number = _NUMBER.search(text)
    date = next(filter(None, (pattern.search(text) for pattern in _DATES)), None)
    if date is None:
        return (0, 0, 0, 0, int(number[1])) if number else None
    month, day = _month_number(date["month"]), int(date["day"])
    if month_first and "ambiguous" in date.groupdict():
        month, day = day, month
    return int(date["year"] or 0), month, day, _minute(text), int(number[1]) if number else 0


def _month_number(month: str) -> int:
    if month.isdecimal():
        return int(month)
    return next(number for number, names in enumerate(_MONTHS, 1) if re.fullmatch(names, month, re.IGNORECASE))


def _minute(text: str) -> int:
    time = _TIME.search(text)
    if time is None:
        return 0
    hour = int(time[1]) % 12 + 12 * (time[3].lower() == "p") if time[3] else int(time[1])
    return hour * 60 + int(time[2])
