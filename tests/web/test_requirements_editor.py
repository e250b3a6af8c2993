import pytest

from tests.support.forms import PageForm
from tests.support.pages import Visitor, words
from tests.web.buying import REF, address, between, editor, form_on, in_force, purchase, save


@pytest.fixture
def buying(cast):
    return purchase(cast)


def revision_of(task):
    return task.buyer.get()["revision"]


def test_the_check_page_tells_what_saving_then_does(bea, buying):
    buying.reviewer.approve(buying.agent.request())["status"]

    checked = editor(bea, buying).send(R1_value="15 Nov 2027")

    assert between(checked, "What you are changing", "Save the change") == (
        "Criterion changed Before Installed before 1 October 2027. After Installed before 15 Nov 2027. "
        "Rule before Installed by is before 1 Oct 2027. Rule after Installed by is before 15 Nov 2027. "
        "Asked by: bea, on the Requirements page "
        "What will happen One result will be redone. Buy from Alder. "
        "One finished piece of work will be done again. Rank the offers. "
        "Alder and Birch will meet every rule. Until now: Alder. "
        "One approval is withdrawn: a reviewer had cleared the agent to start on the old terms. "
        "What stays The 4 facts gathered so far are kept: Price (2), Installed by (2). "
        "The agent's budget stays as it is."
    )
    assert not REF.search(words(checked))
    assert (revision_of(buying), buying.buyer.statuses("result"), buying.buyer.handoffs()) == (
        1,
        {"X1": "current"},
        ["approved"],
    )

    assert "Saved as revision 2." in words(save(checked))
    assert (buying.buyer.statuses("result"), buying.buyer.statuses("work")) == ({"X1": "stale"}, {"W1": "open"})
    assert set(buying.buyer.statuses("claim").values()) == {"current"}
    assert (buying.buyer.handoffs(), buying.buyer.get()["budget"]) == (["stale"], {"steps": 2000})


def test_a_change_of_budget_keeps_the_result_and_reopens_a_finished_task(bea, buying):
    buying.buyer.post("/finish")["state"]

    checked = editor(bea, buying).send(steps="3.000", cost="12,50", minutes="")

    assert between(checked, "What you are changing", "The 4 facts") == (
        "Budget changed Before The agent may use up to 2,000 steps. "
        "After The agent may use up to 3,000 steps, a cost of 12.5. Asked by: bea, on the Requirements page "
        "What will happen The task was finished, and is opened again. What stays One result is kept. Buy from Alder."
    )
    save(checked)
    now = buying.buyer.get()
    assert (now["state"], now["budget"]) == ("active", {"steps": 3000, "cost": 12.5})


def test_one_form_changes_adds_and_removes_every_kind(bea, buying):
    more = editor(bea, buying).send(step="add-constraint", constraint1_text="No gas.", G1_text="Choose two.")
    checked = form_on(more).send(
        R3_remove="on",
        criterion1_field="Warranty months",
        criterion1_comparison=">=",
        criterion1_value="24",
        constraint2_text="Keep the floor.",
        constraint2_paths="plans/**\n",
        C1_remove="on",
        P1_verb="mail.send",
        permission1_effect="allow",
        permission1_verb="report.write",
        steps="",
        source="Finance, by email",
    )
    assert "No candidate will be known to meet every rule. Alder drops out." in words(checked)
    save(checked)

    assert in_force(buying, "goal") == ["Choose two."]
    assert in_force(buying, "criterion")[2:] == [
        ("Warranty months is at least 24.", {"field": "Warranty months", "op": ">=", "value": 24})
    ]
    assert in_force(buying, "constraint") == ["No gas.", "Keep the floor."]
    assert buying.buyer.record("C3")["paths"] == ["plans/**"]
    assert in_force(buying, "permission") == ["Forbidden: mail.send", "Allowed: report.write"]
    assert (revision_of(buying), buying.buyer.get()["budget"]) == (2, {})


def test_an_untouched_form_makes_no_edit_whatever_the_line_ends_and_spellings(bea, cast):
    odd = [
        {"text": " Two\r\nlines\n", "rule": {"field": "made_in", "op": "in", "value": ["NO", "Smith, Jones", 1200]}},
        {"text": "\nSoon", "rule": {"field": "when", "op": "<", "value": "next\nweek"}},
    ]
    constraints = [{"text": "One\rtwo", "paths": ["- a", "b"]}]
    task = cast.new_task("A\nB", criteria=odd, constraints=constraints, budget={"minutes": 1.125, "cost": 0.000001})

    response = editor(bea, task).send()

    assert (response.status_code, "There is nothing to save" in words(response)) == (422, True)


def test_a_second_click_on_save_and_a_second_try_make_one_revision(bea, buying):
    filled = editor(bea, buying)
    checked = filled.send(constraint1_text="No gas.")

    assert ["Saved as revision 2." in words(save(checked)) for _ in range(2)] == [True, True]
    again = filled.send(constraint1_text="No gas.")
    assert "There is nothing to save" in words(form_on(again).send())
    assert (revision_of(buying), in_force(buying, "constraint")) == (2, ["Ask no supplier.", "No gas."])


def test_going_back_from_the_check_page_keeps_what_was_typed(bea, buying):
    typed = {"R2_value": "16000", "C1_remove": "on", "constraint1_text": "No\ngas.", "cost": "5", "source": "The chef"}

    back = form_on(PageForm(editor(bea, buying).send(**typed), "checked").send(step="edit"))

    assert {name: back.values[name.replace("_", "-")] for name in typed} == typed


@pytest.mark.parametrize("checked_first", [False, True])
def test_when_someone_else_saved_first_both_changes_survive(bea, buying, checked_first):
    filled, typed = editor(bea, buying), {"R1_value": "15 Nov 2027", "cost": "5"}
    checked = filled.send(**typed) if checked_first else None
    buying.admin.revise(replace=[{"ref": "R3", "text": "The machine is silent."}], remove=["C1"], budget={"steps": 50})

    met = save(checked) if checked else filled.send(**typed)

    assert (met.status_code, revision_of(buying)) == (409, 2)
    assert "Before The machine is quiet. After The machine is silent." in between(met, "Someone else saved", "Goal")
    save(form_on(met).send())
    assert [text[0] if isinstance(text, tuple) else text for text in in_force(buying, "criterion")] == [
        "It costs €15,000 at most.",
        "The machine is silent.",
        "Installed before 15 Nov 2027.",
    ]
    assert (in_force(buying, "constraint"), buying.buyer.get()["budget"]) == ([], {"steps": 50, "cost": 5})


def test_a_row_that_both_changed_or_the_other_removed_says_so(bea, buying):
    filled = editor(bea, buying)
    buying.admin.revise(replace=[{"ref": "R3", "text": "The machine is silent."}], remove=["C1"])

    met = filled.send(R3_text="The machine is under 60 dB.", C1_text="Ask no supplier but Alder.")

    assert "ada has changed this too." in words(met)
    assert "Someone else has removed this meanwhile." in words(met)
    assert between(form_on(met).send(), "What you are changing", "Asked by") == (
        "Criterion changed Before The machine is silent. After The machine is under 60 dB. "
        "Constraint added Wording Ask no supplier but Alder."
    )


def test_an_approved_action_and_an_accepted_result_are_named_among_the_consequences(bea, buying):
    asked = buying.agent.start().post("/actions", {"key": "k", "verb": "order.place", "text": "Order it."})["ref"]
    buying.admin.post(f"/actions/{asked}/approve")["status"]
    assert "One approved action will have to be approved again." in words(editor(bea, buying).send(C1_remove="on"))

    buying.buyer.do("accept", "X1")["state"]
    assert "The result was already accepted." in words(editor(bea, buying).send(C1_remove="on"))


def test_a_message_prefills_the_form_and_is_settled_by_saving(bea, buying):
    buying.reviewer.post("/messages", {"text": "Move the installation deadline to 15 November 2027, same budget."})

    form = editor(bea, buying, "?message=U1")

    assert [form.values[name] for name in ("R1-value", "R2-value", "source")] == [
        "15 Nov 2027",
        "€15,000",
        "rita, in a message to the task",
    ]
    save(form.send())
    assert (buying.buyer.statuses("request"), revision_of(buying)) == ({"U1": "closed"}, 2)
    assert "already been dealt with" in words(bea.get(address(buying, "edit/?message=U1"), follow=True))


def test_a_message_with_no_figure_can_become_a_constraint(bea, buying):
    buying.buyer.post("/messages", {"text": "Stop using supplier Birch."})

    assert "Nothing could be filled in" in bea.read(address(buying, "edit/?message=U1"))
    save(editor(bea, buying, "?message=U1&as=constraint").send())

    assert in_force(buying, "constraint") == ["Ask no supplier.", "Stop using supplier Birch."]


def test_a_message_dismissed_meanwhile_loses_nothing_that_was_typed(bea, buying):
    buying.buyer.post("/messages", {"text": "Make it cheaper."})
    checked = editor(bea, buying, "?message=U1").send(R2_value="12000")
    buying.admin.do("close", "U1")

    met = save(checked)

    assert (met.status_code, "has been dealt with meanwhile" in words(met)) == (409, True)
    assert "Saved as revision 2." in words(save(form_on(met).send()))


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        ({"G1_text": " "}, "Write it here."),
        ({"C1_text": ""}, "Write it here, or tick Remove."),
        ({"C1_text": "w" * 20_001}, "at most 20000 characters"),
        ({"C1_paths": "p" * 1001}, "The limit is 1,000 characters."),
        ({"permission1_verb": "send mail", "permission1_effect": "allow"}, "without spaces"),
        ({"permission1_verb": "mail.send"}, "Choose whether it is allowed or forbidden."),
        ({"steps": "-1"}, "greater than or equal to 0"),
        ({"cost": "lots"}, "Give one number"),
        ({"cost": "1.500"}, "Does 1.500 mean"),
        ({"source": "", "cost": "1"}, "This field is required."),
        ({"R1_comparison": "~"}, "Select a valid choice."),
    ],
    ids=range(11),
)
def test_bad_input_is_named_and_kept(bea, buying, typed, advice):
    response = editor(bea, buying).send(**typed, R3_text="Still here.")

    assert (response.status_code, advice in words(response)) == (422, True)
    assert form_on(response).values["R3-text"] == "Still here."


@pytest.mark.parametrize(
    "sent",
    [
        {"step": "save"},
        {"step": "save", "checked": "[" * 100_000},
        {"step": "save", "checked": "[]"},
        {"base_revision": "1", "R99-text": "x", "L1-text": "x", "source": "\x00", "message": "\x00"},
        {"base_revision": "x"},
        {f"constraint{at}-text": "x" for at in range(101)},
    ],
    ids=range(6),
)
def test_a_mangled_form_is_refused(bea, buying, sent):
    assert bea.post(address(buying, "edit/"), {"base_revision": "0"} | sent).status_code in (409, 413, 422)
    assert revision_of(buying) == 1


def test_only_a_buyer_or_an_admin_of_the_project_edits(bea, buying, client):
    url, checked = address(buying, "edit/"), PageForm(editor(bea, buying).send(cost="5"), "checked").values
    others = [Visitor("rita"), Visitor("lee"), Visitor("otto"), client]

    assert [other.get(url).status_code for other in others] == [403, 403, 404, 302]
    assert [other.post(url, checked | {"step": "save"}).status_code for other in others] == [403, 403, 404, 302]
    assert revision_of(buying) == 1


def test_a_task_with_hundreds_of_rules_can_be_edited(bea, cast):
    rule = {"field": "size", "op": "<", "value": 5}
    task = cast.new_task(criteria=[{"text": "Small.", "rule": rule}] * 260)

    assert "Saved as revision 2." in words(save(editor(bea, task).send(cost="5")))
