import pytest

from handoffs.rules.values import OPS, Incomparable, comparison_words, field_key, field_label, holds, same, sentence


@pytest.mark.parametrize(
    ("less", "more"),
    [
        (9, 10.5),
        ("9 EUR", "€12,500"),
        ("9 USD", 10),
        ("9", "12,500"),
        ("2027-09-30", "1 October 2027"),
        (10**20, 10**20 + 1),
    ],
)
def test_order(less, more):
    assert [op for op in OPS[:5] if holds(less, op, more)] == ["<", "<="]
    assert [op for op in OPS[:5] if holds(more, op, more)] == ["<=", "=", ">="]


@pytest.mark.parametrize(
    ("value", "op", "wanted", "expected"),
    [
        (" stainless  STEEL", "=", "Stainless steel", True),
        ("steel", "=", "iron", False),
        ("yes", "=", True, True),
        (0.1, "=", "0.10", True),
        ("West", "in", [1, "west"], True),
        ("east", "in", [1, "west"], False),
        ("SE", "in", ["NO", "SE"], True),
        (1, "in", [], False),
    ],
)
def test_equality(value, op, wanted, expected):
    assert holds(value, op, wanted) is expected


@pytest.mark.parametrize(
    ("value", "op", "wanted", "reason"),
    [
        (True, "=", 1, "The value is a yes or no, and the rule needs a number."),
        ("soon", "<", "2027-10-01", "The value is text, and the rule needs a date."),
        (float("nan"), "<", 1, "The value is text, and the rule needs a number."),
        ("5 USD", "<", "9 EUR", "The value is in USD, and the rule is in EUR."),
        ("5 USD", "in", ["5 EUR"], "The value is in USD, and the rule is in EUR."),
        (5, "<", "9 EUR", "The value has no currency, and the rule is in EUR."),
        ("a", "<", "b", "The value is text, which cannot be more or less than another."),
        ("12.500 EUR", "<", "99 EUR", "12.500 EUR could mean €12.50 or €12,500."),
        (1, "<", [2], "The rule has several values where it needs one."),
    ],
)
def test_what_cannot_be_compared_says_why(value, op, wanted, reason):
    with pytest.raises(Incomparable) as caught:
        holds(value, op, wanted)
    assert str(caught.value) == reason


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        (12500, "12500 EUR", True),
        ("12500 USD", "12500 EUR", False),
        (True, 1, False),
        ("1 Oct 2027", "2027-10-01", True),
        ([1, "a"], ["1", "A"], True),
        ([1], 1, False),
        (None, "none", False),
    ],
)
def test_sameness_goes_both_ways(a, b, expected):
    assert (same(a, b), same(b, a)) == (expected, expected)


def test_a_rule_reads_as_a_sentence():
    rules = [("installed_by", "<", "2027-10-01"), ("price", "<=", "12500 EUR"), ("pH", "in", [6, 7])]
    assert [sentence({"field": field, "op": op, "value": value}) for field, op, value in rules] == [
        "Installed by is before 1 Oct 2027",
        "Price is at most €12,500",
        "pH is one of 6, 7",
    ]
    assert comparison_words("<=", "date") == "is on or before"
    assert field_label(" lead_time ") == "Lead time"


def test_spellings_of_a_name_share_a_key_and_other_names_do_not():
    groups = [
        ["Installed by", "installed_by", " INSTALLED–BY\u200b", "installedBy"],
        ["Größe", "GRÖSSE", "Gro\u0308ße"],
        ["价格"],
        ["重量"],
        ["C++"],
        ["C"],
        ["M 1-12", "m1 12"],
        ["M 11-2"],
    ]
    keys = [{field_key(name) for name in group} for group in groups]
    assert [len(group) for group in keys] == [1] * len(groups)
    assert len(set().union(*keys)) == len(groups)
