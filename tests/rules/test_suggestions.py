import pytest

from handoffs.rules.suggestions import Suggestion, restate, suggest


def criterion(ref, text, field, op, value):
    return ref, text, {"field": field, "op": op, "value": value}


CRITERIA = [
    criterion("R1", "Installed before 1 October 2027.", "installed_by", "<", "2027-10-01"),
    criterion("R2", "Costs at most 12,500 euros.", "price", "<=", "12500 EUR"),
    criterion("R3", "A warranty of at least 24 months.", "warranty", ">=", 24),
    criterion("R4", "Made of steel.", "material", "in", ["steel"]),
    ("R5", "Quiet enough for an office.", None),
]
GOAL = "Choose a supplier for the new oven."
MORE = [
    *CRITERIA,
    criterion("R6", "Delivered by 1 Sep 2027.", "delivered_by", "<=", "2027-09-01"),
    criterion("R7", "Maintenance costs at most €900.", "maintenance", "<=", "900 EUR"),
]


def changes(message, criteria=CRITERIA):
    return {suggestion.ref: suggestion.rule["value"] for suggestion in suggest(message, criteria, GOAL)}


def test_a_suggestion_changes_the_rule_and_its_wording():
    rule = {"field": "installed_by", "op": "<", "value": "2027-09-15"}
    assert suggest("Move the installation deadline to 15 September 2027, same budget", CRITERIA) == [
        Suggestion("R1", "Installed before 15 Sep 2027.", rule)
    ]


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("Move the deadline from 1 October to 15 September.", {"R1": "2027-09-15"}),
        ("We need it by Sept 15th instead of Oct 1st", {"R1": "2027-09-15"}),
        ("Could you make it 15 September, not 1 October?", {"R1": "2027-09-15"}),
        ("Install no later than 15.9.2027. Don't touch the budget.", {"R1": "2027-09-15"}),
        ("Move the deadline to 15 September 2027 with the same budget", {"R1": "2027-09-15"}),
        ("Same budget and a new deadline: 15 September", {"R1": "2027-09-15"}),
        ("Raise the budget to 15k", {"R2": "15000 EUR"}),
        ("Raise the budget by 2,000 to 14,500.", {"R2": "14500 EUR"}),
        ("The price must not exceed $14,000", {"R2": "14000 USD"}),
        ("Make it €14,000", {"R2": "14000 EUR"}),
        ("Warranty of 36 months", {"R3": 36}),
        ("We need the oven installed by 15 September", {"R1": "2027-09-15"}),
        ("Move the deadline to 15 September because the shop opens early", {"R1": "2027-09-15"}),
        ("The maximum price is now €14,000", {"R2": "14000 EUR"}),
        ("The price has to be under €11,000", {"R2": "11000 EUR"}),
        ("Budget €14,000 and deadline 5 Jan 2028", {"R1": "2028-01-05", "R2": "14000 EUR"}),
    ],
)
def test_a_plain_request_is_suggested(message, expected):
    assert changes(message) == expected


@pytest.mark.parametrize(
    "message",
    [
        "",
        "Don’t move the deadline to 15 September.",
        "Moving the deadline to 15 September is not possible",
        "Move the deadline to 03/04/2027",
        "Move the deadline to 29 February",
        "Move the deadline to 15 September or 20 September",
        "Deadline 15 September. Deadline 20 September.",
        "Deadline 15 September, or 20 September",
        "Move the deadline to a week after 15 September",
        "Move the deadline to November 2027",
        "Move the meeting to 15 September",
        "Raise the budget by 2,000",
        "Budget +2,000",
        "We can spend €2,000 more",
        "Raise the budget €2,000",
        "Raise the budget 10%",
        "Budget 14.000",
        "Budget between 10,000 and 14,000",
        "The budget for 2028 is tight",
        "Check the price of option 2",
        "The price should be at least €5,000",
        "Why is the price €14,000?",
        "Is the price €14,000?",
        "Acme quoted a price of €14,000",
        "Keep the budget at €12,500",
        "Warranty of 3 years",
        "We need support 24/7",
    ],
)
def test_in_doubt_nothing_is_suggested(message):
    assert changes(message) == {}


@pytest.mark.parametrize(
    "message",
    [
        "The shipping date must be before 1 Sep 2027",
        "Move the payment deadline to 15 September",
        "The installation invoice is due on 15 September",
        "The shipping cost must be under €500",
        "The oven price must be under €9,000",
        "Supplier B dropped their price to €11,000",
        "Supplier A cut the price to €11,000",
        "Birch called. The price is now €11,000.",
        "Birch can install by 1 September",
        "The supplier can install by 1 September",
        "Birch's warranty is 36 months",
    ],
)
def test_another_thing_than_the_rules_field_or_news_of_a_candidate_suggests_nothing(message):
    assert changes(message) == {}


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("Move the delivery deadline to 15 August", {"R6": "2027-08-15"}),
        ("Move the installation deadline to 15 September", {"R1": "2027-09-15"}),
        ("Move it from 1 September to 15 August", {"R6": "2027-08-15"}),
        ("Raise the maintenance budget to 1,200", {"R7": "1200 EUR"}),
        ("Move the deadline to 15 August", {}),
        ("Raise the budget to €5,000", {}),
    ],
)
def test_shared_words_choose_among_rules_of_one_sort(message, expected):
    assert changes(message, MORE) == expected


@pytest.mark.parametrize(
    ("text", "old", "new", "expected"),
    [
        ("Ready by October 1st, 2027.", "2027-10-01", "2027-09-15", "Ready by 15 Sep 2027."),
        ("Under 12.500,00 € net", "12500 EUR", "9000 EUR", "Under €9,000 net"),
        ("Under €12,500", 12500, 9000, "Under €9,000"),
        ("Three years for 3 sites", 3, 5, "5 years for 3 sites"),
        ("Built after 2020", 2020, 2022, "Built after 2022"),
        ("Of STEEL, not steelwork", "steel", r"oak\1", r"Of oak\1, not steelwork"),
        ("Under €12,500", 500, 600, "Under €12,500"),
        ("Has no fan", False, True, "Has no fan"),
    ],
)
def test_restating_swaps_only_the_old_value(text, old, new, expected):
    assert restate(text, old, new) == expected
