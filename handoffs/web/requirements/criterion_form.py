"""A criterion, with the rule that candidates are checked against."""

from typing import Any

from django import forms as django_forms

from handoffs.models import Record
from handoffs.rules import values
from handoffs.rules.kinds import Kind
from handoffs.web import forms
from handoffs.web.requirements import rule_values
from handoffs.web.requirements.row_forms import RowForm, Typed, plain, wording_field
from handoffs.web.requirements.rule_values import Rule, Unsure
from handoffs.writes.schemas.base import MAX_TEXT

_LONGEST_VALUE = 5_000
_MISSING = {
    "field": "Say what to check, such as Price.",
    "comparison": "Choose a comparison.",
    "value": "Give a value. For no rule at all, empty “What to check” too.",
}


class CriterionForm(RowForm):
    kind = Kind.CRITERION
    renamed = {"op": "comparison"}
    text = wording_field("In your words")
    field = forms.Line(
        label="What to check",
        required=False,
        widget=django_forms.TextInput({"list": "known-fields", "autocomplete": "off"}),
    )
    comparison = django_forms.ChoiceField(required=False, choices=rule_values.COMPARISONS)
    value = forms.Line(required=False, max_length=_LONGEST_VALUE)
    reading = forms.Line(required=False)

    question: Unsure | None = None

    @classmethod
    def as_typed(cls, record: Record) -> Typed:
        rule = record.fields.get("rule")
        return {"text": record.text, **(rule_values.as_typed(rule) if rule else {})}

    @property
    def old_rule(self) -> Rule | None:
        return self.record.fields.get("rule") if self.record else None

    @property
    def has_rule(self) -> bool:
        return bool(self.typed.get("field") or self.typed.get("value"))

    def settle(self) -> None:
        answer = self.typed.pop("reading", "")
        self.question = self._question() if self.touched else None
        choice = self.question.choices.get(answer) if self.question else None
        if choice and choice.retyped:
            self.typed |= choice.retyped
            self.question = self._question()
        elif choice:
            # Nothing is retyped, so the question stands, and its answer must stay with it.
            self.typed["reading"] = answer

    def _question(self) -> Unsure | None:
        text = self.typed.get("text", "")
        if len(text) > MAX_TEXT or len(self.typed.get("value", "")) > _LONGEST_VALUE:
            return None
        if not all(self.typed.get(name) for name in _MISSING):
            return None
        try:
            rule = self._rule()
        except ValueError as problem:
            return problem if isinstance(problem, Unsure) else None
        text = rule_values.in_step(text, self.old_rule, rule)
        return rule_values.disagreement(text, rule, self.saved.get("text", ""), self.old_rule)

    def _rule(self) -> Rule:
        old, typed = self.old_rule, self.typed
        if old and not self.changed(*_MISSING):
            return old
        key = values.field_key(typed["field"])
        names = [*([old["field"]] if old else []), *self.known_fields]
        field = next((name for name in names if values.field_key(name) == key), typed["field"])
        before = old["value"] if old and old["field"] == field else None
        if old and not self.changed("comparison", "value"):
            return {**old, "field": field}
        value = rule_values.read_value(typed["value"], typed["comparison"], before)
        return {"field": field, "op": rule_values.op_of(typed["comparison"]), "value": value}

    def build(self) -> dict[str, Any]:
        if not self.has_rule:
            return {"text": self.wording()}
        for name, advice in _MISSING.items():
            if not self.cleaned_data[name]:
                self.add_error(name, advice)
        if self.question and not self.typed.get("reading"):
            self.add_error("reading", str(self.question))
        if self.errors:
            return {}
        try:
            rule = self._rule()
        except ValueError as problem:
            self.add_error("value", str(problem))
            return {}
        return {"text": rule_values.in_step(plain(self.cleaned_data["text"]), self.old_rule, rule), "rule": dict(rule)}
