"""Trying an ask and a result against a type, without sending any work."""

from dataclasses import dataclass
from typing import Any

from handoffs.rules.record_types import Definition, ask_faults, result_faults
from handoffs.web import forms
from handoffs.web.record_types.typed_json import JsonText


@dataclass(frozen=True)
class Verdict:
    """`result` is None if only an ask was tried."""

    ask: list[tuple[str, str]]
    result: list[tuple[str, str]] | None


class SampleForm(forms.Form):
    ask = JsonText(label="A sample ask", rows=7, max_length=1_000_000)
    result = JsonText(label="A sample result", rows=7, max_length=1_000_000)

    def clean(self) -> dict[str, Any]:
        for name in [name for name, sample in self.cleaned_data.items() if not isinstance(sample, dict)]:
            self.add_error(name, 'Give a JSON object, such as {"quantity": 3}.')
        return self.cleaned_data

    def verdict(self, definition: Definition) -> Verdict | None:
        if not self.is_valid():
            return None
        ask, result = self.cleaned_data["ask"], self.cleaned_data["result"]
        tried = bool((self["result"].value() or "").strip())
        of_result = list(result_faults(definition, ask, result).together().items()) if tried else None
        return Verdict(list(ask_faults(definition, ask).items()), of_result)
