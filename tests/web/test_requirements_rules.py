"""The rule of a criterion, as it is typed."""

import pytest

from tests.support.forms import PageForm
from tests.support.pages import words
from tests.web.buying import PURCHASE_CRITERIA, between, editor, form_on, in_force, save


@pytest.fixture
def buying(cast):
    return cast.new_task(criteria=PURCHASE_CRITERIA)


def newest(task):
    return in_force(task, "criterion")[-1]


def adding(comparison, value, field="size", text=""):
    typed = {"field": field, "comparison": comparison, "value": value, "text": text}
    return {f"criterion1_{name}": one for name, one in typed.items()}


@pytest.mark.parametrize(
    ("comparison", "typed", "op", "value", "wording"),
    [
        ("date<", "1 Oct 2027", "<", "2027-10-01", "Size is before 1 Oct 2027."),
        ("date>=", " 2027-10-01 ", ">=", "2027-10-01", "Size is on or after 1 Oct 2027."),
        ("<=", "12.500,00 €", "<=", "12500 EUR", "Size is at most €12,500."),
        ("<", "$12,500", "<", "12500 USD", "Size is less than $12,500."),
        ("=", "Yes", "=", True, "Size is yes."),
        ("in", "S, M,L", "in", ["S", "M", "L"], "Size is one of S, M, L."),
        ("in", "1,2,3", "in", [1, 2, 3], "Size is one of 1, 2, 3."),
        ("in", "€1,500, €2,000", "in", ["1500 EUR", "2000 EUR"], "Size is one of €1,500, €2,000."),
        ("in", "Oak, dark; Ash", "in", ["Oak, dark", "Ash"], "Size is one of Oak, dark, Ash."),
    ],
)
def test_a_value_is_read_as_people_type_it(bea, buying, comparison, typed, op, value, wording):
    save(editor(bea, buying).send(**adding(comparison, typed)))

    assert newest(buying) == (wording, {"field": "size", "op": op, "value": value})


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        (adding("date<", "the autumn"), "Give a date with its day, month and year"),
        (adding("date<", "15000"), "Give a date with its day, month and year"),
        (adding("date<", "31 Feb 2027"), "There is no such date"),
        (adding("<=", "cheap"), "Give one number"),
        (adding("in", ",,"), "Give 1 to 100 values"),
        (adding("in", "Oct 1, 2027, Nov 1, 2027"), "Put a semicolon"),
        (adding("", "5"), "Choose a comparison."),
        (adding("<", "5", field=""), "Say what to check"),
        (adding("<", "5", field="f" * 201), "The limit is 200 characters."),
        (adding("<", ""), "Give a value."),
        ({"R1_comparison": "=", "R1_value": "1 October"}, "Give a date with its day, month and year"),
    ],
    ids=range(11),
)
def test_a_value_that_does_not_fit_its_comparison_is_refused(bea, buying, typed, advice):
    response = editor(bea, buying).send(**typed)

    assert (response.status_code, advice in words(response)) == (422, True)


def test_an_ambiguous_date_asks_which_is_meant(bea, buying):
    asked = editor(bea, buying).send(R1_value="03/04/2027")

    assert asked.status_code == 422
    assert between(asked, "Which do you mean by 03/04/2027?", "Remove") == "3 Apr 2027 4 Mar 2027"
    assert form_on(asked).send().status_code == form_on(asked).send(R1_reading="5 May 2027").status_code == 422
    save(form_on(asked).send(R1_reading="4 Mar 2027"))
    assert newest(buying) == ("Installed before 4 Mar 2027.", PURCHASE_CRITERIA[0]["rule"] | {"value": "2027-03-04"})


def test_each_ambiguous_value_of_a_list_is_asked_in_turn(bea, buying):
    first = editor(bea, buying).send(**adding("in", "03/04/2027, 05/06/2027"))
    second = form_on(first).send(criterion1_reading="3 Apr 2027")
    save(form_on(second).send(criterion1_reading="5 Jun 2027"))

    assert newest(buying)[1]["value"] == ["2027-04-03", "2027-06-05"]


def test_a_bare_number_keeps_the_currency_and_the_wording_follows(bea, buying):
    save(editor(bea, buying).send(R2_value="16000"))

    assert newest(buying) == ("It costs €16,000 at most.", PURCHASE_CRITERIA[1]["rule"] | {"value": "16000 EUR"})


def test_a_wording_that_already_has_the_new_value_is_left_alone(bea, buying):
    wording = "Installed before 15 Nov 2027, no longer 1 October 2027."

    save(editor(bea, buying).send(R1_value="2027-11-15", R1_text=wording))

    assert newest(buying)[0] == wording


def test_a_wording_that_was_made_from_the_rule_follows_its_comparison(bea, buying):
    save(editor(bea, buying).send(**adding("<", "5")))
    save(editor(bea, buying).send(R4_comparison=">="))

    assert newest(buying)[0] == "Size is at least 5."


@pytest.mark.parametrize(
    ("row", "wording", "offered", "value"),
    [
        ("R1", "Installed before 15 November.", "15 Nov 2027", "2027-11-15"),
        ("R2", "It costs 16000 at most.", "€16,000", "16000 EUR"),
    ],
)
def test_a_figure_changed_in_the_wording_alone_asks_about_the_rule(bea, buying, row, wording, offered, value):
    asked = editor(bea, buying).send(**{f"{row}_text": wording})

    assert (asked.status_code, f"{offered}, as the wording says" in words(asked)) == (422, True)
    save(form_on(asked).send(**{f"{row}_reading": offered}))
    assert (newest(buying)[0], newest(buying)[1]["value"]) == (wording, value)


def test_the_rule_can_be_kept_against_its_wording_with_a_warning(bea, buying):
    asked = editor(bea, buying).send(R1_text="Installed well before the opening on 15 Nov 2027.")
    checked = form_on(asked).send(R1_reading="keep 1 Oct 2027")
    again = form_on(PageForm(checked, "checked").send(step="edit")).send()

    assert "The wording does not say 1 Oct 2027, but the rule does" in words(again)
    save(again)
    assert newest(buying)[1] == PURCHASE_CRITERIA[0]["rule"]


def test_saying_which_date_is_meant_does_not_settle_a_wording_that_has_another(bea, buying):
    first = editor(bea, buying).send(R1_text="Installed before 15 Nov 2027.", R1_value="03/10/2027")

    second = form_on(first).send(R1_reading="3 Oct 2027")

    assert between(second, "Which should candidates be checked against?", "Remove") == (
        "15 Nov 2027, as the wording says 3 Oct 2027, and change the wording to match "
        "3 Oct 2027, and leave the wording as it is"
    )
    save(form_on(second).send(R1_reading="reword to 3 Oct 2027"))
    assert newest(buying) == ("Installed before 3 Oct 2027.", PURCHASE_CRITERIA[0]["rule"] | {"value": "2027-10-03"})


def test_a_field_takes_the_tasks_own_spelling(bea, buying):
    buying.agent.claim("Alder", "noise_level", 55)
    form = editor(bea, buying)

    assert bea.get(form.action).context["field_labels"] == ["Installed by", "Price", "Noise level"]
    save(form.send(R3_field="Noise Level", R3_comparison="<", R3_value="60"))
    assert newest(buying) == ("The machine is quiet.", {"field": "noise_level", "op": "<", "value": 60})


def test_emptying_a_rule_removes_it_and_says_so(bea, buying):
    checked = editor(bea, buying).send(R2_field="", R2_value="")

    assert "Candidates will no longer be checked against this." in words(checked)
    save(checked)
    assert newest(buying) == "It costs €15,000 at most."
