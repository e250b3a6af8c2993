"""The handover: a pure function of the records, the agent role and the budget."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import accumulate

from handoffs.rules import budget
from handoffs.rules.comparison import fields_of
from handoffs.rules.facts import Brief
from handoffs.rules.fitting import Ruler, Size, fit
from handoffs.rules.kinds import Kind, kind_name, ref_order
from handoffs.rules.sections import Entry, Section, entries_of
from handoffs.rules.tokens import MAX_BYTES, estimate_tokens
from handoffs.rules.visible import one_line

DEFAULT_TOKENS = 2000

_CLOSING = (
    "To read a record whole: handoffs show REF. To search the history: handoffs search WORDS.",
    "Read the evidence before you accept an explanation. You are free to choose another check.",
)
_DEALT_WITH = "Delegations completed and dealt with: {}. Before you delegate: handoffs records --kind delegation --all."
_DELEGATION_TEXTS = (60, 0)
_SHORTENED = "These are shortened to fit. Send none of them again."
# The list is never cut to fit, so what agents add to it is bounded.
_OTHER_FIELDS_CHARACTERS = 300
_KIND_ORDER: dict[str, int] = {kind: place for place, kind in enumerate(Kind)}
_SECTION_ORDER = {section: place for place, section in enumerate(Section)}


@dataclass(frozen=True)
class Handover:
    text: str  # empty when the essentials do not fit: a part of them is never served
    shown: Sequence[Entry]
    left_out: Sequence[Entry]
    essentials: Size

    @property
    def fits(self) -> bool:
        return bool(self.text)

    @cached_property
    def digest(self) -> str:
        return digest_of(self.text)

    @cached_property
    def tokens(self) -> int:
        return estimate_tokens(self.text) if self.fits else self.essentials.tokens


def digest_of(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def compose(brief: Brief) -> Handover:
    """Delegations are shortened before they block a run. A snapshot is whole if that costs no record its place."""
    plain = _compose(brief)
    if not plain.fits and any(entry.fact.kind == Kind.DELEGATION for entry in plain.shown):
        shortened = (_compose(replace(brief, delegation_text=length)) for length in _DELEGATION_TEXTS)
        return next((handover for handover in shortened if handover.fits), plain)
    if plain.left_out or not plain.fits or not any(entry.fact.fields.get("memory") for entry in plain.shown):
        return plain
    whole = _compose(replace(brief, whole_snapshots=True))
    return whole if whole.fits and not whole.left_out else plain


def _compose(brief: Brief) -> Handover:
    entries = sorted(entries_of(brief), key=_place)
    ruler = Ruler(brief.facts)
    lines = partial(_lines, brief, _fields_line(brief))
    limit = Size(brief.max_tokens, MAX_BYTES)
    essential = [entry for entry in entries if entry.essential]
    optional = [entry for entry in entries if not entry.essential]
    # Room is kept for the longest count of what is left out, so that the count itself always fits.
    floor = ruler.size(*lines(essential, optional))

    if sum(len(entry.line) for entry in entries) <= MAX_BYTES and ruler.size(*lines(entries, [])).within(limit):
        shown, left_out = entries, []
    elif floor.within(limit):
        headed = {entry.section for entry in essential}
        kept = {entry.fact.ref for entry in [*essential, *fit(optional, limit - floor, ruler, headed)]}
        shown = [entry for entry in entries if entry.fact.ref in kept]
        left_out = [entry for entry in optional if entry.fact.ref not in kept]
    else:
        return Handover("", essential, optional, floor)
    return Handover("".join(f"{line}\n" for line in lines(shown, left_out)), shown, left_out, floor)


def count_by_kind(entries: Iterable[Entry]) -> str:
    counts = Counter(entry.fact.kind for entry in entries)
    return ", ".join(f"{counts[kind]} {kind_name(kind, counts[kind])}" for kind in Kind if counts[kind])


def _place(entry: Entry) -> tuple[int, int, tuple[str, int]]:
    return _SECTION_ORDER[entry.section], _KIND_ORDER[entry.fact.kind], ref_order(entry.fact.ref)


def _fields_line(brief: Brief) -> str:
    ruled, others = fields_of(brief.facts)
    room = sum(total <= _OTHER_FIELDS_CHARACTERS for total in accumulate(len(field) + 4 for field in others))
    if not (named := ", ".join(json.dumps(field, ensure_ascii=False) for field in [*ruled, *others[:room]])):
        return ""
    more = f" and {len(others) - room} more" if room < len(others) else ""
    return one_line(f"Fields for claims: {named}{more}. To compare the candidates: handoffs compare.")


def _lines(brief: Brief, fields: str, shown: Sequence[Entry], left_out: Sequence[Entry]) -> list[str]:
    role = "" if brief.role == "main" else f" Role: {one_line(brief.role)}."
    lines = [f"Task {brief.task}, revision {brief.revision}.{role}"]
    for section in Section:
        if records := [entry.line for entry in shown if entry.section == section]:
            lines += [section.value, *records]
        if section == Section.CRITERIA and fields:
            lines.append(fields)
        if section == Section.CRITERIA and brief.check_command:
            lines.append(f"Agreed check: {one_line(brief.check_command)}")
        if section == Section.DELEGATIONS and brief.delegation_text is not None:
            lines.append(_SHORTENED)
        if section == Section.DELEGATIONS and brief.dealt_with:
            # Or closing one would bring back the very text from which it was first sent.
            lines.append(_DEALT_WITH.format(brief.dealt_with))
        if section == Section.PERMISSIONS:
            lines.append(f"Any {'other ' if records else ''}action outside the workspace needs a person's approval.")
            if brief.budget:
                lines.append(f"Budget: {budget.describe(brief.budget)} for the whole task.")
    if left_out:
        lines.append(f"Left out to fit the budget: {count_by_kind(left_out)}.")
    return [*lines, *_CLOSING]
