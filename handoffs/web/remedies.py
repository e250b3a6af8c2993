"""Each finding in a few words, with what the reviewer can do about it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from django.utils import timezone

from handoffs.models import Handoff
from handoffs.reads.review import flagged_but_left_out
from handoffs.rules import access
from handoffs.rules.actions import DISPUTED
from handoffs.rules.changes import Difference
from handoffs.rules.facts import Fact
from handoffs.rules.findings import BLOCKER, Finding
from handoffs.rules.kinds import DOUBTFUL, Kind
from handoffs.web import record_acts, record_links, task_acts
from handoffs.web.act import Act
from handoffs.web.buyer_acts import quick_answers
from handoffs.web.record_links import Link
from handoffs.web.rows import headline
from handoffs.web.visit import Visit

# A heading, and the acts that may mend it: on the finding's record if one of that name fits, else on the task.
_KNOWN: dict[str, tuple[str, tuple[str, ...]]] = {
    BLOCKER: ("Blocker: too long for a run to read.", ("reword", "edit", "close")),
    "over_budget": ("Not everything fits.", ()),
    "requirement_removed": ("A requirement is gone.", ("constraint",)),
    "hidden_text": ("Hidden characters.", ("reword", "edit", "close")),
    "secret_masked": ("A secret was masked.", ("reword", "edit", "close")),
    "unknown_action": ("Nobody knows how an action came out.", ("settle",)),
    "failed_delegation": ("Delegated work has failed.", ("delegations", "dealt-with")),
    "delegate_not_told": ("A delegate has not heard of a change.", ("delegations", "cancel-delegation")),
    "budget_spent": ("The budget is spent.", ()),
    "stale_result": ("A result is out of date.", ("close",)),
    "no_eligible_candidate": ("Nobody is eligible.", ()),
    "missing_source": ("A document is missing.", ("close",)),
    "unsupported_claim": ("Not backed by its document.", ("close",)),
    "needs_review": ("Needs a review.", ("look-again", "close")),
    "repeats_failed_attempt": ("The next check repeats a failed attempt.", ("next-check",)),
    "stalled": ("The work has stalled.", ("dismiss-stall",)),
    "no_next_check": ("No next check.", ("next-check",)),
    "no_goal": ("No goal.", ("goal",)),
    "proposed_requirement": ("Unconfirmed.", ("confirm", "grant", "edit", "close")),
    "open_prompt": ("A person's words may get lost.", ("reclassify", "dismiss")),
    "defaulted_question": ("Not answered.", ("take-recommendation", "take-default", "answer", "close")),
    "file_changed": ("A file has changed.", ("close",)),
    "expired_observation": ("May be out of date.", ("recheck", "close")),
    "untested_hypothesis": ("An untested belief.", ("refute", "close")),
}
_BY_KIND: dict[tuple[str, str], tuple[str, tuple[str, ...]]] = {
    ("unknown_action", Kind.DELEGATION): (
        "Delegated work may not have arrived.",
        ("delegations", "cancel-delegation", "dealt-with"),
    ),
    ("stale_result", Kind.DELEGATION): ("A delegate's answer may be out of date.", ("delegations", "dealt-with")),
    ("budget_spent", Kind.SNAPSHOT): ("A step clock has run out.", ("snapshot", "release")),
}
# The pages where it can be mended, beside those that its record offers.
_PAGES = {"no_eligible_candidate": record_links.COMPARISON, "missing_source": record_links.DOCUMENTS}
_MENDING_LINKS = ("review", "correct")
_EXCERPT = 200
_SHORT_LABELS = {("repeats_failed_attempt", "next-check"): "Replace it", ("no_next_check", "next-check"): "Suggest one"}


@dataclass(frozen=True)
class Remedy:
    act: Act
    label: str
    ref: str = ""
    refs: str = ""


@dataclass(frozen=True)
class Flag:
    code: str
    heading: str
    text: str
    ref: str = ""
    grave: bool = False
    remedies: list[Remedy] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)


def flags(handoff: Handoff, to: Visit | None, changes: Sequence[Difference]) -> list[Flag]:
    """Proposed rules make one flag, confirmed in one click. Permissions, and rival goals, stay one by one."""
    facts = {entry.fact.ref: entry.fact for entry in handoff.frozen.shown}
    together = _confirmable_together(handoff, facts)
    facts = flagged_but_left_out(handoff, timezone.now()) | facts
    found = []
    for finding in handoff.findings:
        if finding["code"] != "proposed_requirement" or finding["ref"] not in together:
            found.append(_flag(finding, facts.get(finding["ref"] or ""), to, handoff))
        elif finding["ref"] == together[0]:
            found.append(_flag_together(together, to))
    removed = {flag.ref for flag in found if flag.code == "requirement_removed"}
    alarms = [
        Flag("alarm", f"{change.alarm}.", headline(change.entry.fact)[:_EXCERPT], change.entry.fact.ref, grave=True)
        for change in changes
        if change.alarm and change.entry.fact.ref not in removed
    ]
    return sorted([*found, *alarms], key=lambda flag: not flag.grave)


def _flag_together(refs: list[str], to: Visit | None) -> Flag:
    act = task_acts.ACTS["confirm-all"]
    remedies = [Remedy(act, f"Confirm all {len(refs)}", refs=" ".join(refs))] if to and to.actor.may(act.right) else []
    text = f"No person has confirmed {', '.join(refs)}. Until one does, the agent can drop them."
    return Flag("proposed_requirement", f"{len(refs)} proposed requirements.", text, remedies=remedies)


def _confirmable_together(handoff: Handoff, facts: dict[str, Fact]) -> list[str]:
    proposed = [facts[f["ref"]] for f in handoff.findings if f["code"] == "proposed_requirement" and f["ref"] in facts]
    rival_goals = sum(fact.kind == Kind.GOAL for fact in facts.values()) > 1
    alone = {Kind.PERMISSION, Kind.GOAL} if rival_goals else {Kind.PERMISSION}
    refs = [fact.ref for fact in proposed if fact.kind not in alone and "inherited" not in fact.fields]
    return refs if len(refs) > 1 else []


def _flag(finding: Finding, fact: Fact | None, to: Visit | None, handoff: Handoff) -> Flag:
    code, text = finding["code"], finding["text"]
    heading, names = _KNOWN.get(code, (f"{code.replace('_', ' ').capitalize()}.", ()))
    heading, names = _BY_KIND.get((code, fact.kind if fact else ""), (heading, names))
    ref = finding["ref"] or ""
    if code == BLOCKER and handoff.frozen.shown:
        fact = max(handoff.frozen.shown, key=lambda entry: len(entry.line)).fact
        ref, text = fact.ref, f"{text} The longest is {fact.ref}."
    elif code == "proposed_requirement" and fact and fact.kind == Kind.PERMISSION:
        heading, text = "A permission is asked for, and not in force.", headline(fact)[:_EXCERPT]
    elif code == "unknown_action" and fact and fact.problem == DISPUTED:
        heading = "An action's outcome is disputed."
    remedies = list(_remedies(code, names, fact, to)) if to else []
    links = [_PAGES[code]] if code in _PAGES else []
    if to and fact and fact.status in DOUBTFUL and not links:
        links += [link for link in record_links.offered(fact, to) if link.name in _MENDING_LINKS][:1]
    elif to and fact:
        links += [link for link in record_links.offered(fact, to) if link.name in names]
    if code == "budget_spent" and not ref and to and to.actor.may(access.REVISE):
        links.append(record_links.PARENTS_BUDGET if to.task.spent_above else record_links.BUDGET)
    return Flag(code, heading, text, ref, code in (BLOCKER, "requirement_removed"), remedies, links)


def _remedies(code: str, names: tuple[str, ...], fact: Fact | None, to: Visit) -> Iterator[Remedy]:
    on_record = (
        {act.name: act for act in [*record_acts.offered(fact, to), *quick_answers(fact, to.actor)]} if fact else {}
    )
    if fact and fact.kind == Kind.CLAIM:
        on_record.pop("look-again", None)  # its page shows both passages, which says more
    for name in names:
        if fact and name in on_record:
            # A bare "Close" beside a warning would seem to close the warning.
            yield Remedy(on_record[name], "Close the record" if name == "close" else on_record[name].label, fact.ref)
        elif (act := task_acts.ACTS.get(name)) and to.actor.may(act.right):
            yield Remedy(act, _SHORT_LABELS.get((code, name), act.label))
