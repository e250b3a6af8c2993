"""The values of claims and rules: how they are typed, shown, compared and found in a quote."""

from handoffs.rules.values.comparing import OPS, Incomparable, holds, same
from handoffs.rules.values.fields import field_key, field_label
from handoffs.rules.values.meaning import currency_of, sort_of, with_currency
from handoffs.rules.values.quotes import currency_in_quote, figures_in, in_quote, missing_figures
from handoffs.rules.values.sentences import comparison_words, sentence
from handoffs.rules.values.showing import show
from handoffs.rules.values.stored import Value
from handoffs.rules.values.typed import Ambiguous, read_typed

__all__ = [
    "OPS",
    "Ambiguous",
    "Incomparable",
    "Value",
    "comparison_words",
    "currency_in_quote",
    "currency_of",
    "field_key",
    "field_label",
    "figures_in",
    "holds",
    "in_quote",
    "missing_figures",
    "read_typed",
    "same",
    "sentence",
    "show",
    "sort_of",
    "with_currency",
]
