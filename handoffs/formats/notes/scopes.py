"""Where a line stands in the note, and how a heading, a key or a mark changes that."""

import re
from dataclasses import dataclass, replace
from typing import Self

from handoffs.formats.notes.blocks import Block, Shape
from handoffs.formats.notes.drafts import Crumb
from handoffs.formats.notes.families import ATTEMPTS, GOALS, LABELLED, NEUTRAL, PLANS, RULES, SET_ASIDE, Family
from handoffs.formats.notes.headings import family_named, key_family, split_key
from handoffs.formats.notes.marks import Mark, read_mark

# Under any other family a tick means something else: "✅ Use pnpm" is a rule, and "✅ 18 pass" is evidence.
TAKES_MARKS = NEUTRAL | PLANS | {Family.QUESTIONS, Family.DONE}
_CLOSED_BY = {Mark.DONE: Family.DONE, Mark.DROPPED: Family.SHELVED, Mark.FAILED: Family.FAILED}
_OVER = ATTEMPTS | {Family.DONE}


@dataclass(frozen=True)
class Scope:
    family: Family | None = None
    context: tuple[Crumb, ...] = ()
    past: bool = False  # Inside an older entry or a finished plan, where nothing is open any more.

    def entering(self, family: Family) -> "Scope":
        context = self.context if self.past else tuple(crumb for crumb in self.context if crumb.family is None)
        if family in LABELLED and family is not self.family:
            context = (*context, Crumb(family.label, family))
        elif family in LABELLED:
            context = self.context
        return Scope(family, context, self.past or family is Family.HISTORY)

    def under(self, crumb: Crumb) -> Self:
        return replace(self, context=(*self.context, crumb))

    def nested(self) -> Self:
        """The "Next steps" of a plan that is filed under "Done" are over too."""
        return replace(self, past=self.past or self.family in _OVER)

    def in_section(self, family: Family | None, exact: bool, mark: Mark | None) -> "Scope":
        if mark in _CLOSED_BY and mark is not None and family in NEUTRAL | PLANS:
            return replace(self, past=True).entering(_CLOSED_BY[mark])
        if family is None:
            return self.nested()
        if family is Family.WRAPPER:
            return self
        return self.entering(family) if exact else self.entering(family).nested()


def read_key(block: Block, scope: Scope) -> tuple[str, Scope]:
    """Lets a recognised `Key:` choose the family. Returns the text that is left."""
    keyed = None if block.shape is Shape.ROW else split_key(block.text)
    family = family_named(keyed[0]) if keyed else None
    if keyed is None or family is None or family is Family.WRAPPER or scope.family in SET_ASIDE:
        return block.text, scope
    key, value = keyed[0], _unquoted(keyed[1])
    if _is_data(family, value) or (block.shape is Shape.ITEM and _list_decides(scope.family, family)):
        return block.text, scope
    if family in NEUTRAL:
        context = scope.context if scope.family in NEUTRAL else scope.entering(family).context
        return f"{key.capitalize()}: {value}".rstrip(), replace(scope, family=family, context=context)
    if family is Family.BLOCKED and value and key.lower().endswith((" on", " for", " by")):
        value = f"{key.capitalize()} {value}"
    return value, scope if family is scope.family else scope.entering(family)


def read_marks(text: str, scope: Scope) -> tuple[str, Scope]:
    """Lets a box, a tick or a status word open or close the line. Returns the text that is left."""
    mark, bare = read_mark(text)
    if mark is None or not bare:
        return text, scope
    if mark is Mark.DROPPED and text.startswith(("~~", "[-]")):
        return bare, scope.entering(Family.SHELVED)
    if scope.family not in TAKES_MARKS:
        return (f"{bare} (ticked)" if mark is Mark.DONE and text.startswith("[") else bare), scope
    if scope.family is Family.QUESTIONS:
        return bare, replace(scope, past=scope.past or mark is not Mark.OPEN)
    if mark is Mark.OPEN:
        return bare, scope if scope.family in PLANS else replace(scope.nested(), family=Family.OPEN_WORK)
    if scope.family in NEUTRAL and key_family(text) is Family.BACKGROUND:
        return text, scope
    if mark is Mark.DONE and scope.family not in PLANS:
        return bare, replace(scope, family=Family.DONE)
    return bare, scope.entering(_CLOSED_BY[mark])


def _is_data(family: Family, value: str) -> bool:
    """True of "task: 3" and "completed: false", which count or flag something rather than state it."""
    is_identifier = family is Family.CURRENT_TASK and value.isascii() and len(value.split()) == 1
    return is_identifier or re.fullmatch(r"[\d\W]+|true|false", value) is not None


def _list_decides(section: Family | None, key: Family) -> bool:
    """Whether an item's key is only its first word: "Status: 500" under "Findings" is still a finding."""
    if section in RULES or section is Family.EVIDENCE:
        return key.kind not in ("hypothesis", "constraint")
    if key in GOALS:
        return section not in NEUTRAL | GOALS
    return section in _OVER and key in NEUTRAL


def _unquoted(value: str) -> str:
    is_quoted = len(value) > 2 and value[0] == value[-1] == '"' and value.count('"') == 2
    return value[1:-1].strip() if is_quoted else value
