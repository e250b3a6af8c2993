"""Chooses the kind of one statement, given the family that it was filed under."""

import re

from handoffs.formats.notes.drafts import Crumb, Draft
from handoffs.formats.notes.families import GOALS, NEUTRAL, PLANS, Family
from handoffs.formats.notes.headings import family_named, key_family, split_key
from handoffs.formats.notes.marks import awaited, is_hedged, says_nothing, starts_with_waiting

LONGEST_WHY = 2_000
_LONGEST_WAIT = 300
_ENDS_WITH_THE_PAST = PLANS | GOALS | {Family.QUESTIONS, Family.CRITERIA}
_REASON = re.compile(r"(?:[;:,]| [—–-]|(?<=[.。])) ([^\W\d]{2,12})[:：] ?")
_PATH = re.compile(r"(?:(?:path|file): )?(?:`([^`\s]{1,300})`|([\w./\\~@*-]{1,300})(?=$|[\s:;,（]))", re.IGNORECASE)
_FILE_NAME = re.compile(r"\w[/\\]|/\w|\.[A-Za-z]\w*$|^[A-Z][a-z]+file$")


def draft_record(text: str, family: Family | None, context: tuple[Crumb, ...], past: bool) -> Draft:
    if family is None or family in NEUTRAL:
        if not _reports_a_wait(text):
            return Draft("note", text, context, family)
        family = Family.BLOCKED
    draft = Draft(family.kind, text, context, family, done=family is Family.DONE)
    if says_nothing(text):
        draft.done, draft.body = False, text or "left empty"
        draft.demote(family.label)
    elif past and family in _ENDS_WITH_THE_PAST:
        draft.demote(f"Earlier {family.label.lower()}" if family is not Family.BLOCKED else "Earlier blocker")
        draft.family = None
    elif family is Family.EVIDENCE and "```" not in text and is_hedged(text):
        draft.kind, draft.family = "hypothesis", Family.HYPOTHESES
    elif family is Family.BLOCKED or (family in PLANS and starts_with_waiting(text)):
        waiting_on = awaited(text)
        draft.waiting_on = waiting_on if waiting_on and len(waiting_on) <= _LONGEST_WAIT else "this blocker"
    elif family is Family.DECISIONS:
        draft.body, draft.why = _split_reason(text)
    elif family.kind == "file":
        draft.path = leading_path(text) or leading_path(context[-1].text if context else "")
        if draft.path is None:
            draft.kind = "note"
    return draft


def _reports_a_wait(text: str) -> bool:
    keyed = split_key(text)
    return keyed is not None and key_family(text) is Family.BACKGROUND and starts_with_waiting(keyed[1])


def _split_reason(text: str) -> tuple[str, str | None]:
    for joint in _REASON.finditer(text[:LONGEST_WHY]):
        decision, why = text[: joint.start()], text[joint.end() :]
        if family_named(joint[1]) is Family.WHY and decision and 0 < len(why) <= LONGEST_WHY:
            return decision, why
    return text, None


def leading_path(text: str) -> str | None:
    match = _PATH.match(text)
    path = (match[1] or match[2].rstrip(".")) if match else ""
    return path if _FILE_NAME.search(path) else None
