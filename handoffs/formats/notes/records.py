"""Settles what only the whole note can tell, and writes the drafts out as record bodies."""

import re
from collections.abc import Iterator
from typing import Any

from handoffs.formats.notes.blocks import MAX_RECORDS, too_many_records
from handoffs.formats.notes.drafts import Draft
from handoffs.formats.notes.entries import is_dated
from handoffs.formats.notes.families import ATTEMPTS, PLANS, Family

MAX_TEXT = 20_000

_STEP_ID = re.compile(r"\b[A-Z]{1,2}\d{1,3}\b")
_COMMAND = re.compile(
    r"```(?:bash|sh|shell|console|zsh|powershell)?\n(?:\$ )?([^\n#]{1,500})\n```"
    r"|(?i:\b(?:re-?)?run|\bexecute|\bcommand):? `([^`]{1,500})`"
    r"|`((?:\./|/)?[a-z][\w./:-]{0,100} [^`=][^`]{0,400})`"
    r"|\bCommand: ([^;`\n]{1,500})"
    r"|`[^`]*`"
)


def settle(drafts: list[Draft]) -> None:
    _retire_steps_done_further_down(drafts)
    _demote_repeated_constraints(drafts)
    _choose_goal(drafts)
    _choose_next_check(drafts)


def _retire_steps_done_further_down(drafts: list[Draft]) -> None:
    """In an append-only log, "Next: A1-A6" is over once lines below it say "A1: DONE" and "A6: DONE"."""
    finished: set[str] = set()
    for draft in reversed(drafts):
        if draft.done and (step := _STEP_ID.match(draft.body)):
            finished.add(step[0])
        elif draft.kind == "work" and draft.family in PLANS:
            steps = set(_STEP_ID.findall(draft.body))
            if steps and steps <= finished:
                draft.demote("Since done")
                draft.family = None


def _demote_repeated_constraints(drafts: list[Draft]) -> None:
    """Stacked entries often restate their rules, and a handover can never cut a constraint."""
    seen = set()
    for draft in drafts:
        if draft.kind == "constraint":
            headings = tuple(crumb.text for crumb in draft.context if not is_dated(crumb.text))
            if (draft.body, headings) in seen:
                draft.demote("Repeated constraint")
            seen.add((draft.body, headings))


def _choose_goal(drafts: list[Draft]) -> None:
    goals = [draft for draft in drafts if draft.kind == "goal"]
    chosen = min(goals, key=lambda draft: (len(draft.context), draft.family is not Family.GOAL), default=None)
    for draft in goals:
        if draft is not chosen:
            draft.demote("Goal")


def _choose_next_check(drafts: list[Draft]) -> None:
    for family in (Family.NEXT_CHECK, Family.NEXT_STEPS):
        for draft in drafts:
            if draft.kind == "work" and draft.family is family and not draft.waiting_on:
                draft.kind = "next_check"
                return


def missing_parts(drafts: list[Draft]) -> list[str]:
    """A note that says "Constraints: none" has answered; one that says "Goal: none" still lacks a goal."""
    kinds = {draft.kind for draft in drafts}
    families = {draft.family for draft in drafts if draft.family}
    present = {
        "goal": "goal" in kinds,
        "constraints": "constraint" in kinds or Family.CONSTRAINTS in families,
        "next check": "next_check" in kinds,
        "evidence": "observation" in kinds,
        "failed attempts": not ATTEMPTS.isdisjoint(families),
        "running jobs": Family.RUNNING in families,
    }
    return [part for part, is_there in present.items() if not is_there]


def record_bodies(drafts: list[Draft]) -> list[dict[str, Any]]:
    bodies: list[dict[str, Any]] = []
    for draft in drafts:
        first, *overflow = _pieces(draft.text())
        fields = {
            "why": draft.why,
            "path": draft.path,
            "waiting_on": draft.waiting_on,
            "command": _command(draft.body) if draft.kind == "next_check" else None,
            "done": draft.done,
        }
        bodies.append({"kind": draft.kind, "text": first} | {name: value for name, value in fields.items() if value})
        bodies.extend({"kind": "note", "text": piece} for piece in overflow)
    if len(bodies) > MAX_RECORDS:
        raise too_many_records()
    return bodies


def _command(text: str) -> str | None:
    if re.search(r"\b(?:not|never|don['’]t|avoid|without|instead of)\b[^`]{0,30}`", text, re.IGNORECASE):
        return None
    return next((match[match.lastindex].strip() for match in _COMMAND.finditer(text) if match.lastindex), None)


def _pieces(text: str) -> Iterator[str]:
    start = 0
    while len(text) - start > MAX_TEXT:
        earliest, limit = start + MAX_TEXT // 2, start + MAX_TEXT
        breaks = (text.rfind("\n", earliest, limit), text.rfind(" ", earliest, limit), limit)
        end = next(position for position in breaks if position > 0)
        if piece := text[start:end].strip():
            yield piece
        start = end
    yield text[start:].strip()
