"""What differs between two handoffs, record by record and word by word."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import takewhile
from typing import Literal

from handoffs.rules.frozen import Frozen
from handoffs.rules.kinds import REQUIREMENTS, Kind, Status
from handoffs.rules.sections import Entry
from handoffs.rules.visible import one_line

Mark = Literal["same", "removed", "added"]
What = Literal["new", "removed", "left out", "changed", "confirmed", "replaced"]
_WORD = re.compile(r"\d+(?:[.,]\d+)+|\w+|\s+|[^\w\s]+")
_LABELLED = re.compile(r"\[(.*?)\](?: |$)(.*)")
# Matching is cubic at worst, so a longer stretch between the first and the last change is marked as one piece.
_MOST_WORDS = 150


@dataclass(frozen=True)
class Difference:
    what: What
    entry: Entry
    old: Entry | None = None
    alarm: str = ""  # set when the run is held to less, or allowed more, than before

    @property
    def marks(self) -> dict[str, list[tuple[Mark, str]]]:
        """For each piece of its line. What is only left out has not changed."""
        before, after = pieces_of(self.old), pieces_of(None if self.what == "removed" else self.entry)
        return {piece: word_marks(before[piece], after[piece]) for piece in before}


def pieces_of(entry: Entry | None) -> dict[str, str]:
    """A line of the handover, taken apart for a person to read. Nothing but its separators is lost."""
    if entry is None:
        return dict.fromkeys(("ref", "wording", "details", "labels"), "")
    ref, _, rest = entry.line.partition(" ")
    wording, labels = one_line(entry.fact.text), ""
    # Its line may have no labels, and its text may itself begin with a bracket.
    is_rule_in_force = entry.fact.kind in REQUIREMENTS and entry.fact.status != Status.PROPOSED
    if (found := _LABELLED.fullmatch(rest)) and not (is_rule_in_force and rest.startswith(wording)):
        labels, rest = found.groups()
    details = rest.removeprefix(wording)
    if details == rest or details[:1] not in ("", " "):
        wording, details = rest, ""
    return {"ref": ref, "wording": wording.strip(), "details": details.removeprefix(" |").strip(), "labels": labels}


def differences(before: Frozen, after: Frozen) -> list[Difference]:
    """Alarms first, then in the handover's order."""
    earlier = {entry.fact.ref: entry for entry in before.shown}
    staying = {entry.fact.ref for entry in after.shown}
    replaced = {entry.fact.origin: entry for ref, entry in earlier.items() if ref not in staying}
    found, matched = [], set()
    for entry in after.shown:
        old = earlier.get(entry.fact.ref) or replaced.pop(entry.fact.origin, None)
        if old is None:
            found.append(Difference("new", entry, None, _alarm(None, entry)))
            continue
        matched.add(old.fact.ref)
        if old.line != entry.line:
            found.append(Difference(_how_altered(old, entry), entry, old, _alarm(old, entry)))
    left_out = set(after.left_out)
    for ref, old in earlier.items():
        if ref not in matched:
            what: What = "left out" if ref in left_out else "removed"
            found.append(Difference(what, old, old, _alarm(old, None)))
    return sorted(found, key=lambda difference: not difference.alarm)


def _how_altered(old: Entry, new: Entry) -> What:
    if old.fact.ref != new.fact.ref:
        return "replaced"
    return "confirmed" if (old.fact.status, new.fact.status) == (Status.PROPOSED, Status.CURRENT) else "changed"


def word_marks(old: str, new: str) -> list[tuple[Mark, str]]:
    before, after = _WORD.findall(old), _WORD.findall(new)
    start = _shared(before, after)
    end = _shared(before[start:][::-1], after[start:][::-1])
    marks: list[tuple[Mark, str]] = [
        ("same", "".join(before[:start])),
        *_marks_within(before[start : len(before) - end], after[start : len(after) - end]),
        ("same", "".join(before[len(before) - end :])),
    ]
    return [(mark, text) for mark, text in marks if text]


def _shared(before: list[str], after: list[str]) -> int:
    return sum(1 for _ in takewhile(bool, map(str.__eq__, before, after)))


def _marks_within(before: list[str], after: list[str]) -> Iterator[tuple[Mark, str]]:
    matcher = SequenceMatcher(str.isspace, before, after, autojunk=False)
    comparable = max(len(before), len(after)) <= _MOST_WORDS and matcher.ratio() >= 0.5
    whole = [("replace", 0, len(before), 0, len(after))]
    for operation, start, end, new_start, new_end in matcher.get_opcodes() if comparable else whole:
        yield "same" if operation == "equal" else "removed", "".join(before[start:end])
        if operation != "equal":
            yield "added", "".join(after[new_start:new_end])


def _alarm(old: Entry | None, new: Entry | None) -> str:
    if _grants(new, "allow") and not (old and new and _grants(old, "allow") == _grants(new, "allow")):
        return "Wider permission"
    if _grants(old, "forbid") and _grants(old, "forbid") != _grants(new, "forbid"):
        return "No longer forbidden"
    if old and old.fact.kind == Kind.CONSTRAINT:
        if new is None or new.fact.kind != Kind.CONSTRAINT:
            return "Constraint removed"
        if new.fact.ref != old.fact.ref:
            return "Constraint reworded"
    return ""


def _grants(entry: Entry | None, effect: str) -> str:
    """The verb, if this is a permission in force with that effect."""
    if entry and entry.fact.status == Status.CURRENT and entry.fact.fields.get("effect") == effect:
        return str(entry.fact.fields["verb"])
    return ""
