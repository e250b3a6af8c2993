import pytest
from hypothesis import given
from hypothesis import strategies as st

from handoffs.rules.values import currency_in_quote, figures_in, in_quote, missing_figures


@pytest.mark.parametrize(
    ("quote", "there", "not_there"),
    [
        ("Total: €12,500.", [12500, "12500 EUR", "any text", False], [500, 12, 12.5, "12500 USD"]),
        ("Preis 12.500 netto", [12500, 12.5, "12500 EUR"], [500]),
        ("EUR 12 500", ["12500 EUR"], [12, 500]),
        ("$900 a year", ["900 USD", "900 CAD"], ["900 EUR"]),
        ("Item 1 EUR 450", ["450 EUR", "1 USD"], ["450 USD"]),
        ("4,500 EUR 24 months", ["4500 EUR", 24], ["4500 USD"]),
        ("Model X-200 450 EUR", ["450 EUR"], [200, 200450]),
        ("2\t500", [2, 500], [2500]),
        ("Acme,24,12500,3,2027-10-01", [24, 12500, 3, "2027-10-01"], [2027]),
        ("by 1 October 2027", ["2027-10-01"], [1, 2027, "2028-10-01"]),
        ("at 2027-10-01T17:30:00Z", ["2027-10-01"], [10, 17, 30]),
        ("on 03/04/2027", ["2027-04-03", "2027-03-04"], [3, 4]),
        ("by Oct 1st, or bis 15.10.", ["2027-10-01", "2030-10-01", "2027-10-15"], [1, "2027-10-02"]),
        ("1–15 October 2027", ["2027-10-01", "2027-10-15"], [1, 15]),
        ("October 1-15, 2027", ["2027-10-01", "2027-10-15"], [15, 2027]),
        ("in October 2027", [], ["2027-10-01", 2027]),
        ("up to 5 may be ordered", [5], ["2027-05-05"]),
        ("Three years, or twelve, or twenty-four", [3, 12, 24], [20, 4]),
        ("two hundred and fifty euros", ["250 EUR"], [2, 50, "250 USD"]),
        ("10-12 weeks at -18 °C", [10, 12, -18], [-12, 18]),
        ("€10k-12k", ["10000 EUR", "12000 EUR"], [10, 12]),
        ("a 3-year plan, 5m long, 24V, 120x80cm, 10kg-20kg, 15%", [3, 5, 24, 120, 80, 10, 20, 15], [5_000_000]),
        ("23/24 passed, 9/10 fast", [23, 24, 9, 10], []),
    ],
)
def test_what_a_quote_supports(quote, there, not_there):
    assert [value for value in [*there, *not_there] if in_quote(value, quote)] == there


@pytest.mark.parametrize(
    ("value", "quote", "currency"),
    [
        (500, "€12,500 and $500", "USD"),
        (12500, "12.500,00 Euro", "EUR"),
        ("500 CAD", "$500", "CAD"),
        (500, "€500 or $500", None),
        (500, "500 kr", None),
        (500, "500 units at €3", None),
        (2, "2 AMD processors", None),
        (2, "2 €500", None),
        ("Acme", "€5", None),
    ],
)
def test_the_currency_is_the_one_beside_the_number(value, quote, currency):
    assert currency_in_quote(value, quote) == currency


def test_figures_are_listed_as_written_without_identifiers():
    text = "One B2, X-200-5 or v1.2 (#7, 3D, 4f9a, 2nd, 1.2.3) is 12\u00a0500 € for 3 units by Oct 1st, 2027 at 17:00."
    assert figures_in(text) == ["12\u00a0500 €", "3", "Oct 1st, 2027"]


@pytest.mark.parametrize(
    ("text", "missing"),
    [
        ("€12,500 for 3 units by 2027-10-01.", []),
        ("12.500 by 1 Oct, so in October 2027.", []),
        ("$12,500 for 500 units by 2 Oct or 31 Feb 2027.", ["$12,500", "500", "2 Oct", "31 Feb 2027"]),
    ],
)
def test_figures_that_the_quote_lacks(text, missing):
    assert missing_figures(text, "Three units, EUR 12 500, ready on 1 October 2027") == missing


PIECES = [*"0123456789 .,-/:'€$kx\n\0İſ", "500", "2027", "Oct", "aprıl", "ſep", "EUR", "one", "hundred", " million"]


@given(st.lists(st.sampled_from(PIECES), max_size=20).map("".join))
def test_any_text_bears_out_itself_and_an_empty_quote_bears_out_nothing(text):
    assert (missing_figures(text, text), missing_figures(text, "")) == ([], figures_in(text))
