"""Walks a note's outline and drafts a record for each paragraph or list item."""

from dataclasses import replace

from handoffs.formats.notes.blocks import MAX_RECORDS, SECTIONS, Block, Shape, too_many_records
from handoffs.formats.notes.drafts import Crumb, Draft
from handoffs.formats.notes.entries import date_in, find_entries
from handoffs.formats.notes.families import GOALS, NEUTRAL, PLANS, RULES, SET_ASIDE, Family
from handoffs.formats.notes.flattening import flatten, flatten_all
from handoffs.formats.notes.headings import LONGEST_HEADING, family_named, key_family, recognise, split_key
from handoffs.formats.notes.kinds import LONGEST_WHY, draft_record, leading_path
from handoffs.formats.notes.marks import read_mark
from handoffs.formats.notes.scopes import TAKES_MARKS, Scope, read_key, read_marks
from handoffs.formats.notes.spelling import Spelling

# The handover cuts a record here, so an item and its sub-items share one only if they fit.
_ONE_RECORD = 400
_LONGEST_GOAL = 800


def place(blocks: list[Block], spelling: Spelling) -> list[Draft]:
    placer = _Placer(spelling)
    placer.place_all(blocks, Scope())
    return placer.drafts


class _Placer:
    def __init__(self, spelling: Spelling) -> None:
        self.spelling = spelling
        self.drafts: list[Draft] = []

    def place_all(self, blocks: list[Block], scope: Scope) -> None:
        # Dates inside a plan are deadlines, not entries.
        entries = {} if scope.family in PLANS else find_entries(blocks)
        for block in _with_goal_joined(blocks) if scope.family in GOALS else blocks:
            is_latest = entries.get(block)
            inner = scope
            if is_latest is False:
                inner = replace(scope, past=True)
            elif is_latest and scope.family is Family.HISTORY and len(entries) > 1:
                inner = replace(scope, family=None, past=False)
            if block.shape in SECTIONS:
                self._place_section(block, inner, is_latest)
            elif block.shape is Shape.COMMENT or (block.shape is Shape.CODE and not _code_is_content(block, inner)):
                self._add(Draft("note", block.text, inner.context))
            elif block.shape is Shape.CODE:
                self._add(draft_record(block.text, inner.family, inner.context, inner.past))
            else:
                self._place_statement(block, inner)

    def _add(self, draft: Draft) -> None:
        if len(self.drafts) >= MAX_RECORDS:
            raise too_many_records()
        if draft.kind != "note" and not draft.done:
            draft.context = tuple(crumb for crumb in draft.context if not crumb.is_latest_entry)
        draft.context = tuple(crumb.show() for crumb in draft.context)
        self.drafts.append(draft)

    def _place_under(self, crumb: Crumb, blocks: list[Block], scope: Scope) -> None:
        """Places blocks with a heading as their context, and keeps the heading as a note if none shows it."""
        start = len(self.drafts)
        self.place_all(blocks, scope.under(crumb))
        if not crumb.shown:
            text = f"Latest entry: {crumb.text}" if crumb.is_latest_entry else crumb.text
            self._add(Draft("note", text, scope.context))
            self.drafts.insert(start, self.drafts.pop())

    def _place_section(self, block: Block, scope: Scope, is_latest: bool | None) -> None:
        mark, text = read_mark(block.text.rstrip(":： "))
        if _is_statement(block, text):
            self._place_statement(Block(Shape.LINE, block.text), scope)
            self.place_all(block.children, scope)
            return
        family, exact = recognise(text)
        if scope.family in SET_ASIDE or (family in GOALS and scope.family not in NEUTRAL | GOALS):
            family, exact = None, False
        if not block.children:
            self._place_empty_section(block, scope, family if exact else None)
            return
        if family is Family.WHY and exact and self._explain_decision(flatten_all(block.children)):
            return
        inner = scope.in_section(family, exact, mark)
        if exact and (family not in NEUTRAL or family is Family.WRAPPER):
            self.place_all(block.children, inner)
            return
        wording = self.spelling.sentence_case(text) if block.shape is Shape.HEADING or exact else text
        if _describes_a_file(wording, block.children, inner):
            self._place_statement(Block(Shape.ROW, wording, children=block.children), inner)
            return
        date = None if is_latest is None else date_in(wording)
        crumb = Crumb(wording, family, shown=exact, short=date, is_latest_entry=bool(is_latest and date))
        self._place_under(crumb, block.children, inner)

    def _place_empty_section(self, block: Block, scope: Scope, family: Family | None) -> None:
        text = block.text.rstrip(":： ")
        is_only_a_word = block.shape is Shape.LABEL and text == block.text
        if family is None or is_only_a_word:
            wording = self.spelling.sentence_case(text) if block.shape is Shape.HEADING else text
            self._place_statement(Block(Shape.LINE, wording), scope)
        elif family is not Family.WRAPPER:
            name = self.spelling.sentence_case(text) if family in NEUTRAL else family.label
            self._add(Draft("note", f"{name}: left empty", scope.context))

    def _place_statement(self, block: Block, scope: Scope) -> None:
        text, scope = read_marks(*read_key(block, scope))
        if not text and block.children:
            self.place_all(block.children, scope)
            return
        whole = flatten(text, block.children)
        if scope.family is Family.WHY and self._explain_decision(_without_why_key(whole)):
            return
        if not block.children or (len(whole) <= _ONE_RECORD and not _stand_alone(block.children, scope.family)):
            self._add(draft_record(whole, scope.family, scope.context, scope.past))
            return

        fits_as_context = len(text) <= LONGEST_HEADING and scope.family not in GOALS
        is_lead_in = fits_as_context and text.endswith((":", "："))
        if not is_lead_in:
            self._add(draft_record(text, scope.family, scope.context, scope.past))
        if fits_as_context:
            self._place_under(Crumb(text.rstrip(":：. ") or text, shown=not is_lead_in), block.children, scope.nested())
        else:
            self.place_all(block.children, scope.nested())

    def _explain_decision(self, why: str) -> bool:
        last = self.drafts[-1] if self.drafts else None
        if last is None or last.kind != "decision" or last.why or not 0 < len(why) <= LONGEST_WHY:
            return False
        last.why = why
        return True


def _is_statement(section: Block, text: str) -> bool:
    """True of the heading "Goal: mend the export", but not of "Next steps: backend" above its steps."""
    keyed = split_key(text)
    family = family_named(keyed[0]) if keyed and keyed[1] else None
    if family in NEUTRAL:
        return len(text) > LONGEST_HEADING
    return not section.children or family in GOALS | {Family.NEXT_CHECK} or len(text) > LONGEST_HEADING


def _code_is_content(code: Block, scope: Scope) -> bool:
    return scope.family is Family.EVIDENCE or (scope.family in PLANS and len(code.text) <= _ONE_RECORD)


def _describes_a_file(heading: str, children: list[Block], scope: Scope) -> bool:
    is_file_list = scope.family is not None and scope.family.kind == "file"
    return is_file_list and leading_path(heading) == heading.strip("`") and not leading_path(children[0].text)


def _stand_alone(children: list[Block], family: Family | None) -> bool:
    """Whether some sub-item is of another kind, or in another state, than the item above it."""
    for child in children:
        if child.shape is Shape.CODE:
            continue
        if child.shape is Shape.COMMENT or _stand_alone(child.children, family):
            return True
        if read_mark(child.text)[0] and family in TAKES_MARKS:
            return True
        named = key_family(child.text)
        if named not in NEUTRAL and (family in NEUTRAL | GOALS or named in RULES | PLANS or family is Family.EVIDENCE):
            return True
    return False


def _with_goal_joined(blocks: list[Block]) -> list[Block]:
    """A goal's first paragraph or list is one goal, however many lines it takes."""
    count = length = 0
    for block in blocks:
        length += len(flatten(block.text, block.children))
        is_plain = block.shape in (Shape.LINE, Shape.ITEM) and not key_family(block.text)
        is_new_paragraph = count and block.after_gap and block.shape is Shape.LINE
        if not is_plain or is_new_paragraph or read_mark(block.text)[0] or length > _LONGEST_GOAL:
            break
        count += 1
    return [Block(Shape.LINE, flatten_all(blocks[:count])), *blocks[count:]] if count > 1 else blocks


def _without_why_key(text: str) -> str:
    keyed = split_key(text)
    return keyed[1] if keyed and family_named(keyed[0]) is Family.WHY else text
