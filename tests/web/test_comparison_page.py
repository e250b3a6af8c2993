import pytest

from tests.support import documents
from tests.support.forms import PageForm
from tests.support.pages import Visitor, words
from tests.web.buying import CRITERIA, HOSTILE, REF, between, controls, offers, press, queries


@pytest.fixture
def task(cast):
    return offers(cast)


def table(task):
    return f"/tasks/{task.id}/comparison/"


def attest(visitor, task, field="installed+by", **typed):
    return visitor.do(f"{table(task)}cell/?candidate=Birch&field={field}", **{"how": "Confirmed by phone"} | typed)


def cell(task, field="installed by"):
    cells = task.buyer.get("/comparison")["cells"]
    found = next(cell for cell in cells if (cell["subject"], cell["field"]) == ("Birch", field))
    return found["value"], found["verdict"], found["confirmed_by"]


def test_each_cell_has_its_verdict_in_words_and_its_quote(rita, task):
    task.agent.claim("Birch", "installed by", "2027-09-27")

    text = rita.read(table(task))

    assert "1 of 2 candidates is known to meet every rule." in text
    assert "Alder eligibleMeets every rule. Price €12,500 met Rule: at most €15,000 stated The agent's reading" in text
    assert (
        "Installed by Not known unconfirmed Rule: on or before 29 Oct 2027 It is only assumed. 27 Sep 2027 "
        "assumed The agent's guess About Birch. Details without a rule (1 on record) Ships on 6 Sep 2027 "
        "stated The agent's reading ships on 6 September 2027 birch.txt, line 1"
    ) in text
    assert REF.findall(text) == []


def test_the_eligible_come_first_and_those_that_fail_last(rita, task):
    task.buyer.post("/comparison/cells", {"subject": "Aaa", "field": "price", "value": "€99,000", "how": "Told."})
    for field, value in [("price", "€100"), ("installed by", "2027-01-05")]:
        task.buyer.post("/comparison/cells", {"subject": "Zzz", "field": field, "value": value, "how": "Told."})

    assert [line.subject for line in rita.get(table(task)).context["lines"]] == ["Alder", "Zzz", "Birch", "Aaa"]


def test_a_quote_opens_marked_inside_its_document(rita, task):
    page = press(rita, rita.get(table(task)), "alder.pdf, page 2")

    assert "It is <mark>installed by 18 October 2027</mark>." in page.content.decode()
    assert "alder.pdf, version 1, page 2" in words(page)
    assert REF.findall(words(page)) == []


def test_any_person_confirms_a_reading(rita, task):
    after = press(rita, rita.get(table(task)), "Confirm Birch: Price")

    assert after.redirect_chain == [(table(task), 302)]
    assert "stated Confirmed by rita The price is EUR 9,900" in words(after)
    assert ("Confirm Birch: Price" in controls(after), cell(task, "price")[2]) == (False, "rita")


def test_a_confirmation_never_covers_a_version_that_the_person_has_not_seen(rita, task):
    page = rita.get(table(task))
    task.buyer.upload("birch.txt", b"The price is EUR 19,900.")

    assert "the document has a new version" in words(press(rita, page, "Confirm Birch: Price"))
    assert task.buyer.record("L3")["status"] == "needs_review"


def test_of_two_claims_that_disagree_a_person_picks_one(rita, task):
    task.agent.claim("Birch", "price", "€12,500", "The price is €12,500", "alder.pdf")
    page = rita.get(table(task))
    assert "The claims about it disagree." in words(page)

    press(rita, page, "Confirm this one €9,900")

    assert cell(task, "price") == ("€9,900", "met", "rita")


def test_only_a_buyer_is_offered_to_overrule_a_person(rita, bea, task):
    task.reviewer.do("confirm", "L3")
    task.buyer.upload("mail.txt", "The price is €12,500".encode())
    task.agent.claim("Birch", "price", "€12,500", "The price is €12,500", "mail.txt")

    assert ["Confirm this one €12,500" in controls(one.get(table(task))) for one in (rita, bea)] == [False, True]


@pytest.mark.parametrize(
    ("field", "typed", "expected"),
    [
        ("installed by", {"value": " 1 Oct 2027 "}, ("2027-10-01", "met", "bea")),
        ("installed by", {"value": "03/11/2027", "meant": "3 Nov 2027"}, ("2027-11-03", "failed", "bea")),
        ("installed by", {"value": "2027-10-02", "meant": "3 Nov 2027"}, ("2027-10-02", "met", "bea")),
        ("price", {"value": "12.500,00 €"}, ("12500 EUR", "met", "bea")),
        ("price", {"value": "$12,500"}, ("12500 USD", "unconfirmed", "bea")),
        ("price", {"not_stated": "on"}, (None, "unconfirmed", "bea")),
        ("price", {"value": "Not stated"}, (None, "unconfirmed", "bea")),
    ],
)
def test_a_buyer_attests_a_value_as_people_type_it(bea, task, field, typed, expected):
    after = attest(bea, task, field, **typed)

    assert cell(task, field) == expected
    assert "attested By bea Confirmed by phone" in words(after)


@pytest.mark.parametrize(
    ("field", "typed", "told"),
    [
        ("installed by", {"value": "03/04/2027"}, "Which do you mean? 3 Apr 2027 4 Mar 2027"),
        ("installed by", {"value": "03/04/2027", "meant": "1 Jan 2020"}, "Choose the one that you mean."),
        ("installed by", {"value": "soon"}, "Give a date with its day, month and year"),
        ("installed by", {"value": "31 Feb 2027"}, "There is no such date"),
        ("installed by", {"value": ""}, "Give a value or tick"),
        ("installed by", {"value": "1 Oct 2027", "not_stated": "on"}, "not both"),
        ("installed by", {"value": "1 Oct 2027", "how": ""}, "This field is required."),
        ("installed by", {"value": "9" * 2000}, "at most 1000 characters"),
        ("price", {"value": "12500"}, "Give the currency too, such as €12,500."),
    ],
)
def test_a_doubtful_value_is_asked_about_and_nothing_is_saved(bea, task, field, typed, told):
    before = cell(task, field)

    response = attest(bea, task, field, **typed)

    assert (response.status_code, cell(task, field)) == (422, before)
    assert told in words(response)


def test_only_a_buyer_corrects_a_cell(rita, bea, task):
    label = "Fill in Birch: Installed by"

    assert [label in controls(visitor.get(table(task))) for visitor in (rita, bea)] == [False, True]
    assert (attest(rita, task, value="1 Oct 2027").status_code, cell(task)) == (403, (None, "unconfirmed", None))


def test_with_nobody_eligible_the_page_leads_to_the_question_and_the_requirements(bea, task):
    task.buyer.withdraw("alder.pdf")

    found = controls(bea.get(table(task)))

    assert found["Answer the question"][0] == f"/tasks/{task.id}/#questions"
    assert found["look at the requirements"][0] == f"/tasks/{task.id}/requirements/"


def test_an_empty_comparison_says_what_will_fill_it(bea, cast):
    assert "add a rule to the requirements" in bea.read(table(cast.new_task()))
    assert "held to these rules: Price is at most €15,000" in bea.read(table(cast.new_task(criteria=CRITERIA)))


@pytest.mark.parametrize(("label", "format"), [("Export to CSV", "csv"), ("Export to Excel", "xlsx")])
def test_an_export_is_a_download_of_what_the_api_gives(clock, rita, task, label, format):
    def content(data):
        return data if format == "csv" else documents.unzipped(data)["xl/worksheets/sheet1.xml"]

    response = press(rita, rita.get(table(task)), label)

    assert response["Content-Disposition"] == f'attachment; filename="{task.id}-comparison-revision-1.{format}"'
    assert content(response.getvalue()) == content(task.buyer.get(f"/comparison/export?format={format}")["file"])


def test_the_pages_are_for_the_project_alone(task, client):
    rests = ["", "export.csv", "export.xlsx", "evidence/L1/", "cell/?candidate=Birch&field=price"]
    otto = Visitor("otto")

    assert {otto.get(table(task) + rest).status_code for rest in rests} == {404}
    assert attest(otto, task, value="1 Oct 2027").status_code == 404
    assert {client.get(table(task) + rest)["Location"].partition("?")[0] for rest in rests} == {"/signin/"}


@pytest.mark.parametrize("rest", ["evidence/G1/", "evidence/%00/", "cell/", "cell/?candidate=Birch&field=%00"])
def test_an_address_that_names_nothing_is_a_404_page(bea, task, rest):
    assert bea.get(table(task) + rest).status_code == 404


def test_names_values_and_quotes_stay_text(bea, task):
    name = '<img src="x">&.txt'
    task.agent.upload(name, f"{HOSTILE} and {HOSTILE}".encode())
    task.agent.claim(HOSTILE, HOSTILE, HOSTILE, HOSTILE, name)
    page = bea.get(table(task))

    pages = [page, press(bea, page, f"{name}, line 1"), press(bea, page, f"Change the value {HOSTILE}: {HOSTILE}")]

    assert [(HOSTILE in words(p), b"<script>a" in p.content, b"<img" in p.content) for p in pages] == [
        (True, False, False)
    ] * 3


def test_many_candidates_take_no_more_queries_and_an_act_keeps_the_page(bea, task):
    few = queries(bea, table(task))
    for n in range(25):
        task.agent.claim(f"Firm {n:02}", "price", "€9,900", "EUR 9,900", "birch.txt")

    assert queries(bea, table(task)) == few
    after = press(bea, bea.get(f"{table(task)}?page=2"), "Confirm Firm 24: Price")
    assert after.redirect_chain == [(f"{table(task)}?page=2", 302)]


def test_a_table_of_candidates_against_rules_comes_first_and_other_fields_are_folded(rita, task):
    page = rita.get(table(task))

    assert between(page, "Export to CSV", "Where each value comes from") == (
        "Candidate Price at most €15,000Installed by on or before 29 Oct 2027 "
        "Alder eligible €12,500 met The agent's reading, stated 18 Oct 2027 met The agent's reading, stated "
        "Birch not eligible €9,900 met The agent's reading, stated Not known unconfirmed"
    )
    assert (controls(page)["€9,900"][0], b'id="cell-2-1"' in page.content) == ("#cell-2-1", True)
    assert "Details without a rule (1 on record) Ships on 6 Sep 2027" in words(page)


@pytest.mark.parametrize(
    ("field", "first", "second", "stored"),
    [
        ("price", "€9,000", "€9,500", ["9000 EUR", "9500 EUR"]),
        ("installed by", "1 Oct 2027", "2 Oct 2027", ["2027-10-01", "2027-10-02"]),
    ],
)
def test_the_second_to_save_a_cell_keeps_their_words_and_sees_the_firsts(bea, ada, task, field, first, second, stored):
    url = f"{table(task)}cell/?candidate=Birch&field={field}"

    def save(response, **typed):
        return response.client.post(url, PageForm(response, "seen").values | typed, follow=True)

    beas, adas = bea.get(url), ada.get(url)
    save(adas, value=first, how="By mail")
    met = save(save(beas, value="soon", how="By phone"), value=second)

    assert (met.status_code, cell(task, field)) == (409, (stored[0], "met", "ada"))
    assert between(met, "ada changed this while you had it open.", "What you save").endswith(
        f"{first} attested By ada By mail"
    )
    save(met)
    assert cell(task, field) == (stored[1], "met", "bea")
