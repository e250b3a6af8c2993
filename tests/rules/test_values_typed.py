from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from handoffs.rules.values import Ambiguous, currency_of, in_quote, read_typed, show, sort_of, with_currency
from handoffs.rules.values.currencies import CODES

SPELLINGS = {
    "2027-10-01": [
        *("1 Oct 2027", "October 1st, 2027", "2027-10-01", "1.10.2027", "01. 10. 2027", "2027/10/1", "01.10.27"),
        *("1. Oktober 2027", "1er octobre 2027", "1 de octubre de 2027", "1st of October 2027", "OCT. 1 2027"),
        *("01-Oct-27", "1Oct2027", "Friday, 1 October 2027", " 1\u00a0Oct  2027.\u200b", "2027\u201110\u201101"),
    ],
    "2027-12-25": ["25/12/2027", "12/25/2027", "25-12-2027", "25/12/27"],
    "2027-03-03": ["3/3/2027", "3. MÄRZ 2027"],
    "12500 EUR": ["12.500,00 €", "EUR 12 500", "€12.5k", "12500eur", "12,500 euros", "12\u202f500\u00a0€", "EUR12 500"],
    "12500 USD": ["$12,500", "US$ 12,500.00", "12,500 dollars", "＄１２，５００"],
    "12500 CHF": ["CHF 12'500.-", "12’500.– CHF"],
    "12500 CAD": ["$12,500 CAD", "C$12,500"],
    "1500000 EUR": ["1,5 Mio. €", "€1.5m", "1.5 million euros", "1.500.000 €"],
    "1250000 INR": ["₹12,50,000"],
    "-5.5 EUR": ["-€5.50", "€-5,50", "\u22125.5 EUR"],
    12500: ["12.5k", "12,500", "12 500", "+12500", "12500.00"],
    0.125: ["0.125", "0,125", ".125"],
    True: ["yes", "TRUE"],
    False: ["No"],
}


@pytest.mark.parametrize(("typed", "value"), [(typed, value) for value in SPELLINGS for typed in SPELLINGS[value]])
def test_every_usual_spelling_gives_the_same_value(typed, value):
    assert [repr(read_typed(typed, sort)) for sort in (None, sort_of(value))] == [repr(value)] * 2


@pytest.mark.parametrize(
    "typed", ["Acme", "1.2.3", "01234", "4K", "5m", "24/7", "PHP 8", "500 SSD", "Seven", "May", "24 months", "9" * 5000]
)
def test_what_is_nothing_else_is_text(typed):
    assert (read_typed(typed), sort_of(typed)) == (typed, "text")


@pytest.mark.parametrize(
    ("typed", "sort", "value"),
    [
        ("12,500", "text", "12,500"),
        ("twenty-four", "number", 24),
        ("007", "number", 7),
        ("€5", "number", "5 EUR"),
        ("5", "amount", 5),
        ("Ja", "boolean", True),
    ],
)
def test_a_sort_settles_the_reading(typed, sort, value):
    assert read_typed(typed, sort) == value


@pytest.mark.parametrize(
    ("typed", "sort", "readings", "question"),
    [
        ("03/04/2027", None, ["2027-04-03", "2027-03-04"], "3 Apr 2027 or 4 Mar 2027"),
        ("1.234", None, [1.234, 1234], "1.2340 or 1,234"),
        ("12.500 EUR", None, ["12.5 EUR", "12500 EUR"], "€12.50 or €12,500"),
        ("12.345 EUR", "amount", ["12.345 EUR", "12345 EUR"], "€12.3450 or €12,345"),
        ("5 kr", None, ["5 DKK", "5 NOK", "5 SEK", "5 ISK"], "5 DKK or 5 NOK or 5 SEK or 5 ISK"),
    ],
)
def test_an_ambiguous_spelling_gets_a_question(typed, sort, readings, question):
    with pytest.raises(Ambiguous) as caught:
        read_typed(typed, sort)
    assert caught.value.readings == readings
    assert str(caught.value) == f"Does {typed} mean {question}? Type the one that you mean."


@pytest.mark.parametrize(
    ("typed", "sort", "advice"),
    [
        *((typed, None, "no such date") for typed in ("29 Feb 2027", "2027-13-01", "13/13/2027", "0000-01-01")),
        *((typed, "date", "day, month and year") for typed in ("1 Oct", "October 2027", "soon", "12500")),
        ("1 Oct 2027", "amount", "one amount"),
        ("€5 USD", "amount", "one amount"),
        ("24 months", "number", "without its unit"),
        ("1,23,4", "number", "one number"),
        ("9" * 27 + "k", "number", "one number"),
        ("maybe", "boolean", "yes or no"),
        (" \u200b", None, "Give a value"),
        ("5", "colour", "The sort of a value"),
    ],
)
def test_what_does_not_fit_gets_advice(typed, sort, advice):
    with pytest.raises(ValueError, match=advice):
        read_typed(typed, sort)


def test_values_are_shown_for_people():
    values = ["2027-10-01", "12500 EUR", "12500.5 USD", "-3 CHF", 1200, 2.0, True, "NO", "3.10", ["a", 1]]
    shown = ["1 Oct 2027", "€12,500", "$12,500.50", "-3 CHF", "1,200", "2", "yes", "NO", "3.10", "a, 1"]
    assert [show(value) for value in values] == shown


def test_only_a_bare_number_takes_a_currency():
    values = [with_currency(value, "eur") for value in (5, 1e21, "12,500", "5 USD", True, "2027-10-01", "Acme")]
    assert values == ["5 EUR", f"{10**21} EUR", "12500 EUR", "5 USD", True, "2027-10-01", "Acme"]
    assert [currency_of(value) for value in values] == ["EUR", "EUR", "EUR", "USD", None, None, None]
    assert with_currency(5, None) == 5
    with pytest.raises(ValueError, match="three-letter code"):
        with_currency(5, "money")


NUMBERS = st.integers(-(10**15), 10**15) | st.builds(
    lambda digits, places: float(Decimal(digits).scaleb(-places)), st.integers(-(10**7), 10**7), st.integers(1, 8)
)
VALUES = NUMBERS | st.builds(with_currency, NUMBERS, st.sampled_from(sorted(CODES))) | st.dates().map(str)


@given(VALUES)
def test_a_shown_value_reads_back_and_is_found_in_a_quote(value):
    assert [read_typed(show(value)), read_typed(show(value), sort_of(value))] == [value, value]
    assert in_quote(value, f"They wrote ({show(value)}), and no more.")
    if isinstance(value, str):
        assert read_typed(value) == value
