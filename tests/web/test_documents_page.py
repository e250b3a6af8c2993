import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from handoffs.reads.sources import storage_name
from handoffs.web.documents.uploading import NEW
from handoffs.writes import sources
from tests.support import documents
from tests.support.pages import Visitor, words
from tests.web.buying import BIRCH, REF, controls, offers, press, queries


@pytest.fixture
def task(cast):
    return offers(cast)


def shelf(task):
    return f"/tasks/{task.id}/documents/"


def upload(visitor, task, name, data, replaces=NEW):
    return visitor.do(shelf(task), file=SimpleUploadedFile(name, data), replaces=replaces)


def versions(task):
    return [(one["text"], one["version"], one["status"]) for one in task.buyer.get("/records?kind=source")["items"]]


AT_FIRST = [("alder.pdf", 1, "current"), ("birch.txt", 1, "current")]


def test_each_document_shows_its_state_its_author_and_its_claims(clock, rita, task):
    task.agent.upload("scan.pdf", documents.scan())
    cause = task.agent.upload("torn.pdf", b"%PDF-1.7 \x00")["problem"]
    task.buyer.withdraw("alder.pdf")

    text = rita.read(shelf(task))

    assert "alder.pdf withdrawn Withdrawn by bea." in text
    assert "birch.txt current Version 1 Added by bea, 1 Mar 2027, 09:00 UTC 53 bytes 2 claims rest on it." in text
    assert "scan.pdf current could not be checked" in text
    assert f"torn.pdf unreadable {cause}" in text
    assert REF.findall(text) == []


def test_the_first_upload_asks_nothing(bea, cast):
    task = cast.new_task()
    page = bea.get(shelf(task))
    assert ("There are no documents yet." in words(page), "replace" in words(page)) == (True, False)

    after = press(bea, page, "Upload", file=SimpleUploadedFile("Café offer.txt", BIRCH))

    assert ("Café offer.txt is added." in words(after), versions(task)) == (True, [("Café offer.txt", 1, "current")])


def test_a_name_that_exists_replaces_nothing_and_the_file_is_kept(bea, task):
    told = [words(upload(bea, task, "birch.txt", b"Another firm.")) for _ in range(2)]

    assert "so this one is added as birch (2).txt. Nothing was replaced." in told[0]
    assert "This very file is already here, as birch (2).txt." in told[1]
    assert versions(task) == [*AT_FIRST, ("birch (2).txt", 1, "current")]


def test_a_replacement_may_have_another_name_and_format_and_the_old_version_stays(bea, task):
    newer = documents.docx("A new offer.")

    page = upload(bea, task, "new offer.docx", newer, replaces="birch.txt")

    assert "birch.txt is replaced by version 2." in words(page)
    assert press(bea, page, "Download version 1 of birch.txt").getvalue() == BIRCH
    latest = bea.get(f"{shelf(task)}S3/download/")
    assert (latest.getvalue(), latest["Content-Disposition"]) == (newer, 'attachment; filename="new offer.docx"')


@pytest.mark.parametrize(
    ("name", "data", "replaces", "told"),
    [
        ("a.txt", b"Words.", "", "Say which document it replaces"),
        ("a.txt", b"Words.", "gone.txt", "Say which document it replaces"),
        ("a.txt", b"", NEW, "This file is empty."),
        ("a" * 220 + ".txt", b"Words.", NEW, "200"),
    ],
)
def test_a_bad_upload_names_the_cause(bea, task, name, data, replaces, told):
    response = upload(bea, task, name, data, replaces)

    assert (response.status_code, told in words(response), versions(task)) == (422, True, AT_FIRST)


def test_an_upload_past_the_limit_is_refused_before_it_is_read(bea, task):
    # The test client fails a request that reads more than was really sent.
    response = bea.post(shelf(task), {"replaces": NEW}, CONTENT_LENGTH="51000000")

    assert (response.status_code, "A document is limited to 50 MB." in words(response)) == (413, True)


def test_a_file_just_past_the_limit_is_refused_too(bea, task, monkeypatch):
    monkeypatch.setattr(sources, "MAX_DOCUMENT_BYTES", 10)

    assert (upload(bea, task, "a.txt", b"Eleven byte").status_code, versions(task)) == (413, AT_FIRST)


def test_an_upload_from_another_site_is_refused(bea, task):
    forged = Client(enforce_csrf_checks=True)
    forged.cookies = bea.cookies

    response = forged.post(shelf(task), {"file": SimpleUploadedFile("a.txt", b"Words."), "replaces": NEW})

    assert (response.status_code, versions(task)) == (403, AT_FIRST)


def test_a_web_page_is_served_as_a_download_and_its_name_stays_text(rita, task):
    name, page = '<b>"x".html', b"<script>alert(1)</script><p>Offer</p>"
    task.agent.upload(name, page)
    listing = rita.get(shelf(task))

    response = press(rita, listing, f"Download {name}")

    assert b'<b>"x' not in listing.content
    assert [response[header] for header in ("Content-Type", "Content-Disposition", "X-Content-Type-Options")] == [
        "application/octet-stream",
        r'attachment; filename="<b>\"x\".html"',
        "nosniff",
    ]
    assert response.getvalue() == page


def test_a_file_that_the_storage_has_lost_is_reported(rita, task):
    task.agent.upload("lost.txt", f"Only {task.id} has this.".encode())
    default_storage.delete(storage_name(task.buyer.record("S3")["digest"]))

    assert "missing from the storage" in words(rita.get(f"{shelf(task)}S3/download/"))
    assert "lost.txt unreadable Its file is missing from the storage." in rita.read(shelf(task))


def test_withdrawing_spells_out_its_consequence_and_can_be_undone(bea, task):
    page = press(bea, bea.get(shelf(task)), "Withdraw birch.txt")
    assert ("2 claims rest on it, and will no longer count." in words(page), versions(task)) == (True, AT_FIRST)

    after = bea.do(page.request["PATH_INFO"])

    assert ("Withdraw birch.txt" in controls(after), task.buyer.record("L3")["status"]) == (False, "missing_source")
    assert "birch.txt is in use again." in words(upload(bea, task, "birch.txt", BIRCH))
    assert task.buyer.record("L3")["status"] == "current"


def test_a_version_that_arrived_meanwhile_is_not_withdrawn(bea, task):
    task.buyer.upload("birch.txt", b"Newer.")

    assert "Nothing was withdrawn" in words(bea.do(f"{shelf(task)}S2/withdraw/"))
    assert versions(task)[-1] == ("birch.txt", 2, "current")


def test_after_a_new_version_old_and_new_passages_stand_side_by_side(bea, task):
    page = upload(bea, task, "b.txt", BIRCH.replace(b"September", b"November"), replaces="birch.txt")

    assert "2 claims need a review" in words(page)
    assert REF.findall(words(page)) == []
    for marked in ("ships on 6 <del>September</del> 2027", "ships on 6 <ins>November</ins> 2027"):
        assert f"<mark>{marked}</mark>" in page.content.decode()

    press(bea, page, "Confirm Birch: Price")
    after = bea.do(controls(page)["Give the new value Birch: Ships on"][0], value="6 Nov 2027", how="In the new offer.")

    assert (after.redirect_chain, "a review" in words(after).partition("Add a document")[0]) == (
        [(shelf(task), 302)],
        False,
    )
    assert task.buyer.statuses("claim") == dict.fromkeys(("L1", "L2", "L3", "L5"), "current") | {"L4": "superseded"}


def test_a_calculation_is_offered_for_confirming_only_once_its_inputs_stand(rita, task):
    task.agent.claim("Birch", "with tax", "€11,880", basis="calculated", depends_on=["L3"])
    task.buyer.upload("birch.txt", BIRCH + b" Thanks.")
    url, label = f"/tasks/{task.id}/comparison/evidence/L5/", "Confirm Birch: With tax"
    assert label not in controls(rita.get(url)) | controls(rita.get(shelf(task)))

    task.reviewer.do("confirm", "L3")
    press(rita, rita.get(url), label)

    assert task.buyer.record("L5")["status"] == "current"


def test_the_pages_are_for_the_project_alone(bea, task, client):
    urls, otto = [shelf(task) + rest for rest in ("", "S1/download/", "S1/withdraw/")], Visitor("otto")

    assert {otto.get(url).status_code for url in urls} == {404}
    assert {otto.post(urls[2]).status_code, upload(otto, task, "a.txt", b"Words.").status_code} == {404}
    assert {client.get(url)["Location"].partition("?")[0] for url in urls} == {"/signin/"}
    assert {bea.get(f"{shelf(task)}{rest}").status_code for rest in ("L1/download/", "S9/withdraw/")} == {404}
    assert versions(task) == AT_FIRST


def test_the_queries_do_not_grow_with_documents_or_claims(rita, task):
    task.buyer.upload("birch.txt", BIRCH + b" Thanks.")
    few = queries(rita, shelf(task))
    for n in range(5):
        task.agent.upload(f"more{n}.txt", b"More.")
        task.agent.claim(f"Firm {n}", "price", "€9,900", "EUR 9,900", "birch.txt")
    task.buyer.upload("birch.txt", BIRCH + b" Many thanks.")

    assert queries(rita, shelf(task)) == few


def test_a_claim_that_the_new_version_no_longer_bears_out_leads_to_its_new_value(bea, rita, task):
    task.buyer.upload("birch.txt", b"The price is EUR 10,400. It ships by 6 September 2027.")
    page = bea.get(shelf(task))

    assert [label for label in controls(page) if "Birch" in label] == [
        "Give the new value Birch: Price",
        "Change the value Birch: Ships on",
        "It still holds Birch: Ships on",
    ]
    assert "so this cannot be confirmed. A buyer can give the new value." in rita.read(shelf(task))
    assert "The price is EUR 10,400" in words(press(bea, page, "Give the new value Birch: Price"))
    assert "Your confirmation is saved." in words(press(bea, page, "It still holds Birch: Ships on"))


def test_a_formula_without_its_result_is_not_called_a_scan(rita, task):
    task.agent.upload("sums.xlsx", documents.xlsx({"Offer": [["Total", "=1+1"]]}))

    text = rita.read(shelf(task))

    assert "formulas saved without their results, were not read" in text
    assert [said for said in ("scan", "could not be checked") if said in text] == []


def test_several_new_files_go_in_one_upload_and_each_is_accounted_for(bea, task):
    def files(*names):
        return [SimpleUploadedFile(name, f"Offer {at}.".encode()) for at, name in enumerate(names)]

    refused = bea.do(shelf(task), file=files("a.txt", "b.txt"), replaces="birch.txt")
    assert ("Only one file can replace a document." in words(refused), versions(task)) == (True, AT_FIRST)

    after = bea.do(shelf(task), file=files("a.txt", "x" * 220 + ".txt", "a.txt"), replaces=NEW)

    assert "xxx.txt was not saved." in words(after)
    assert versions(task) == [*AT_FIRST, ("a.txt", 1, "current"), ("a (2).txt", 1, "current")]
