"""Requirements, and changes to them, in a buyer's words."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from handoffs.models import Record
from handoffs.rules import budget, values
from handoffs.rules.changes import Mark, word_marks
from handoffs.rules.kinds import Kind
from handoffs.rules.lines import permission_text
from handoffs.rules.visible import reveal
from handoffs.web.requirements.rule_values import Rule, mentions

Marks = list[tuple[Mark, str]]


@dataclass(frozen=True)
class Terms:
    """What one requirement says."""

    kind: str
    text: str
    rule: str = ""
    paths: str = ""
    stored_rule: Rule | None = field(default=None, compare=False)

    @staticmethod
    def of(record: Record) -> "Terms":
        return terms_in({**record.fields, "kind": record.kind, "text": record.text, "paths": record.paths})

    @property
    def rule_adds_nothing(self) -> bool:
        return self.text.removesuffix(".") == self.rule.removesuffix(".")


def terms_in(content: Mapping[str, Any]) -> Terms:
    text, rule = content.get("text", "").replace("\r\n", "\n").strip(), content.get("rule")
    if content["kind"] == Kind.PERMISSION:
        own_words = text not in ("", permission_text(content["verb"], content["effect"]))
        text = permission(content["verb"], content["effect"]) + (f" ({text})" if own_words else "")
    paths = ", ".join(content.get("paths", ()))
    return Terms(content["kind"], text, f"{values.sentence(rule)}." if rule else "", paths, rule)


def permission(verb: str, effect: str) -> str:
    if verb == "*":
        action = "any action outside its workspace"
    elif verb.count("*") == 1 and verb.endswith("*"):
        action = f"any action that starts with “{verb[:-1]}”"
    else:
        action = f"the action “{verb}”"
    return (
        f"The agent may take {action} without asking." if effect == "allow" else f"The agent must never take {action}."
    )


def allowance(caps: Mapping[str, float]) -> str:
    return f"The agent may use up to {budget.describe(caps)}." if caps else "The agent's work has no limit."


@dataclass(frozen=True)
class Change:
    """Old and new wording, line by line: a label, and the words with their marks."""

    heading: str
    lines: list[tuple[str, Marks]]
    caution: str = ""


def change_of(old: Terms | None, new: Terms | None) -> Change:
    either = new or old
    assert either, "An edit has at least one side."
    before, after = old or Terms(either.kind, ""), new or Terms(either.kind, "")
    pairs = [("", before.text, after.text)]
    gained_or_lost = old and new and bool(old.rule) != bool(new.rule)
    if gained_or_lost or any(side.rule and not side.rule_adds_nothing for side in (before, after)):
        pairs.append(("Rule", before.rule, after.rule))
    if before.paths or after.paths:
        pairs.append(("Files", before.paths, after.paths))
    heading = f"{either.kind.capitalize()} {'changed' if old and new else 'added' if new else 'removed'}"
    lines = [line for label, was, now in pairs for line in _lines(label, was, now)]
    return Change(heading, lines, _caution(old, new) if old and new else "")


def _lines(label: str, old: str, new: str) -> list[tuple[str, Marks]]:
    """Apart, since two dates that are marked within one line read as neither."""
    marks = word_marks(reveal(old), reveal(new))
    if old == new or not (old and new):
        return [(label or "Wording", marks)]
    return [
        (f"{label} {when}".strip().capitalize(), [(mark, words) for mark, words in marks if mark != unseen])
        for when, unseen in (("before", "added"), ("after", "removed"))
    ]


def _caution(old: Terms, new: Terms) -> str:
    if not old.stored_rule:
        return ""
    if not new.stored_rule:
        return "Candidates will no longer be checked against this."
    if mentions(old.text, old.stored_rule["value"]) and not mentions(new.text, new.stored_rule["value"]):
        value = values.show(new.stored_rule["value"])
        return f"The wording does not say {value}, but the rule does, and the rule decides."
    same_but_value = {**old.stored_rule, "value": None} == {**new.stored_rule, "value": None}
    if old.rule != new.rule and not new.rule_adds_nothing and (old.text == new.text or not same_but_value):
        return "The rule changes. See that the wording still says the same."
    return ""


def setting_change(name: str, was: Any, now: Any) -> Change:
    if name == "budget":
        heading, sides = "Budget", [allowance(side) for side in (was, now)]
    elif name == "agreed_check":
        heading, sides = "Agreed check", [side.get("command", "") for side in (was, now)]
    else:
        heading, sides = "The agents' roles", [", ".join(role["name"] for role in side) for side in (was, now)]
    return Change(f"{heading} changed", _lines("", *sides))
