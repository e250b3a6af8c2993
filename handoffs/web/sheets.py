"""An ask or a result as a table of values, each with the claims that it cites."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import islice

from handoffs.models import Record
from handoffs.reads import delegation_tree, delegations, records
from handoffs.reads.delegations import ResultValue
from handoffs.rules.delegations import leaves
from handoffs.rules.facts import Fact
from handoffs.rules.kinds import Kind
from handoffs.rules.values import field_label
from handoffs.rules.visible import clip_middle, reveal
from handoffs.web.badges import Badge, badges_of

VALUES_A_PAGE = 200
_VALUES_IN_A_ROW = 30
_VALUES_AT_A_GLANCE = 12
# Each may hold 1 MB, so the others on a page are only linked to.
_MOST_ON_A_PAGE = 6
_MOST_CLAIMS = 5
_LONGEST_NAME = 200
_LONGEST_VALUE = 600
_THE_ASK = "I1"


@dataclass(frozen=True)
class Line:
    group: str
    name: str
    value: str
    claims: list[tuple[Record, list[Badge]]]
    more_claims: int
    sourced: bool


@dataclass(frozen=True)
class Sheet:
    heading: str
    url: str  # of the record that holds all of it
    lines: list[Line] | None = None  # None if it was not read
    cites: bool = False  # an ask needs no sources
    cut: bool = False

    @property
    def is_long(self) -> bool:
        return self.cut or len(self.lines or ()) > _VALUES_AT_A_GLANCE

    @property
    def unsourced(self) -> int:
        return sum(not line.sourced for line in self.lines or ()) if self.cites else 0


def sheets_for(key: str, facts: Iterable[Fact], now: datetime, *, asks: bool = False) -> list[list[Sheet]]:
    """Those of each record in turn. `key` names their task; a delegation names its child itself."""
    wanted = [list(_parts(key, fact, asks)) for fact in facts]
    found = delegation_tree.whole(islice((place for parts in wanted for _, place in parts), _MOST_ON_A_PAGE))
    return [
        [
            sheet_of(found[place], now, heading) if place in found else Sheet(heading, _address(*place))
            for heading, place in parts
        ]
        for parts in wanted
    ]


def sheet_of(record: Record, now: datetime, heading: str = "", page: range | None = None) -> Sheet:
    """Its first values, or with `page` those values, uncut."""
    content, cites = delegations.content_of(record), record.kind == Kind.COMPLETION
    values = delegations.values_of(record, now) if cites else (ResultValue(*one, [], True) for one in leaves(content))
    named = zip(_names(content), values, strict=True) if content else ()
    shown = list(islice(named, page.start, page.stop) if page else islice(named, _VALUES_IN_A_ROW + 1))
    lines = [_line(names, value, now, whole=bool(page)) for names, value in shown]
    kept = lines if page else lines[:_VALUES_IN_A_ROW]
    cut = len(kept) < len(lines) or (not page and any(len(_spelled(v.value)) > _LONGEST_VALUE for _, v in shown))
    return Sheet(heading, record.get_absolute_url(), kept, cites, cut)


def count_values(record: Record) -> int:
    return sum(1 for _ in leaves(delegations.content_of(record)))


def _parts(key: str, fact: Fact, asks: bool) -> Iterator[tuple[str, tuple[str, str]]]:
    if fact.kind in (Kind.ASK, Kind.COMPLETION):
        yield "", (key, fact.ref)
    elif fact.kind == Kind.DELEGATION:
        fields = fact.fields
        if asks:
            yield "What was asked", (fields["task"], _THE_ASK)
        if "completion" in fields:
            yield (
                "The result" if fields["outcome"] == "completed" else "What came back",
                (fields["task"], fields["completion"]),
            )
        if "late" in fields:
            yield "A late result, which changes nothing", (fields["task"], fields["late"])


def _address(key: str, ref: str) -> str:
    return f"/tasks/{key}/records/{ref}/"


def _names(value: object, names: tuple[str, ...] = ()) -> Iterator[tuple[str, ...]]:
    """In the order of `leaves`, whose paths cannot tell the first item of a list from a key "0"."""
    if isinstance(value, dict) and value:
        for name, part in value.items():
            yield from _names(part, (*names, field_label(reveal(clip_middle(name, _LONGEST_NAME)))))
    elif isinstance(value, list) and value:
        for number, part in enumerate(value, 1):
            yield from _names(part, (*names[:-1], f"{names[-1]} {number}"))
    else:
        yield names


def _line(names: tuple[str, ...], given: ResultValue, now: datetime, *, whole: bool) -> Line:
    value = _spelled(given.value)
    claims = [(claim, list(badges_of(records.fact_of(claim, {}, now)))) for claim in given.claims[:_MOST_CLAIMS]]
    return Line(
        " › ".join(names[:-1]),
        names[-1],
        value if whole else clip_middle(value, _LONGEST_VALUE),
        claims,
        len(given.claims) - len(claims),
        given.sourced,
    )


def _spelled(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if value is None or value in ("", [], {}):
        return "(none)"
    return value if isinstance(value, str) else json.dumps(value)
