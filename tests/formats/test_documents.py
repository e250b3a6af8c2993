import json

import pytest

from handoffs.formats.documents import Document, place_at, read_document
from tests.support.documents import docx, pdf, scan, xlsx


def parts(name, data):
    document = read_document(name, data)
    ends = [at for at, _ in document.places[1:]] + [None]
    return [(label, document.text[at:end].strip()) for (at, label), end in zip(document.places, ends, strict=True)]


def test_a_place_is_found_in_tuples_or_lists():
    places = [(0, "page 1"), (10, "page 3")]
    for given in (places, json.loads(json.dumps(places))):
        assert [place_at(given, at) for at in (0, 9, 10, 99)] == ["page 1", "page 1", "page 3", "page 3"]
    assert place_at([], 0) == ""


@pytest.mark.parametrize(
    ("name", "data", "format"),
    [
        ("offer.txt", pdf("a"), "pdf"),
        ("offer.pdf", docx("a"), "docx"),
        ("offer.csv", xlsx({"A": [["a"]]}), "xlsx"),
        ("offer.pdf", b"\xff\xd8\xff\xe0", "image"),
        ("offer.pdf", b"<!-- saved --><!DOCTYPE html><p>Sign in", "html"),
        ("offer.xls", b"<table><tr><td>1", "html"),
        ("OFFER.CSV", b"a,b", "csv"),
        ("offer.md", b"<div>a</div>", "markdown"),
        ("offer", b"[1]", "json"),
        ("offer.json", b"[1", "text"),
        ("offer.json", b"[" * 5000 + b"]" * 5000, "text"),
        ("offer.txt", b"Files begin with %PDF-1.7", "text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_content_decides_the_format_before_the_name(name, data, format):
    assert read_document(name, data).format == format


def test_pictures_are_unread():
    assert read_document("a.pdf", scan()) == Document("pdf", "", [], ["page 1"])
    assert read_document("a.pdf", scan("Page 1 of 1")) == Document("pdf", "Page 1 of 1", [(0, "page 1")], ["page 1"])
    assert read_document("a.png", b"\x89PNG\r\n") == Document("image", "", [], ["the image"])


def test_lines_keep_their_numbers():
    assert read_document("a.md", b"# Offer\r\n\r\n\r\nTotal\r\nnet\r\n") == Document(
        "markdown", "# Offer\n\nTotal\nnet", [(0, "line 1"), (9, "line 4"), (15, "line 5")], []
    )


def test_a_large_text_reads_like_a_small_one():
    assert parts("a.txt", "é\n".encode() * 40_000) == [(f"line {number}", "é") for number in range(1, 40_001)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("delimiter", ",;\t|")
def test_csv_reads_the_same_however_it_was_saved(encoding, delimiter):
    text = 'Offer, 2026\r\n\r\nItem~Note~Price~\r\nCafé~"two\nlines"~"1,50 €"~\r\nDesk~~9~\r\n'.replace("~", delimiter)
    assert parts("a.csv", text.encode(encoding))[1:] == [
        ("row 3", "Item | Note | Price"),
        ("row 4", "Café | two lines | 1,50 €"),
        ("row 5", "Desk |  | 9"),
    ]


@pytest.mark.parametrize(
    ("saved", "text"),
    [
        ("sep=;\na,b;c", "a,b | c"),
        ("Chair;1,50\nDesk;2,50", "Chair | 1,50\nDesk | 2,50"),
        ("Price\n1,50\n2,50", "Price\n1,50\n2,50"),
        ('Screen,24" wide\nDesk,9', 'Screen | 24" wide\nDesk | 9'),
    ],
)
def test_csv_figures_stay_whole(saved, text):
    assert read_document("a.csv", saved.encode()).text == text


def test_json_keeps_figures_as_written_and_names_each_path():
    assert parts("a.json", rb'{"unit price":[12.50,"\u20ac\u0000\ud800"],"ok":null}') == [
        ("$", "{"),
        ('$["unit price"]', '"unit price": ['),
        ('$["unit price"][0]', "12.50,"),
        ('$["unit price"][1]', '"€\ufffd"'),
        ('$["unit price"]', "],"),
        ("$.ok", '"ok": null'),
        ("$", "}"),
    ]


def test_a_web_page_gives_what_it_shows():
    page = """<html><head><title>Tab</title><style>p {}</style><script>a("<p>")</script></head>
        <h1>Offer</h1><p>Now <del>600</del> <b>5</b>00<sup>1</sup>&nbsp;&euro;,
        net<br>only<div hidden><div>Old</div>price</div><!-- draft -->
        <table><tr><th>Item<th>Price<tr><td><p>Oak</p><p>chair</p><td>12</table>End"""
    assert parts("a.html", page.encode()) == [
        ("paragraph 1", "Offer"),
        ("paragraph 2", "Now 500¹ €, net\nonly"),
        ("table 1, row 1", "Item | Price"),
        ("table 1, row 2", "Oak chair | 12"),
        ("paragraph 3", "End"),
    ]


@pytest.mark.parametrize("encoding", ["iso-8859-2", "utf-8"])
def test_a_declared_charset_counts_unless_the_page_is_utf8(encoding):
    assert read_document("a.html", '<meta charset="iso-8859-2"><p>500 zł'.encode(encoding)).text == "500 zł"


def test_a_page_drawn_by_scripts_is_unread():
    assert read_document("a.html", b"<script>draw()</script>") == Document("html", "", [], ["the page"])


def test_a_page_that_is_cut_off_says_so():
    assert read_document("a.html", b"<p>Total<!-- a") == Document(
        "html", "Total", [(0, "paragraph 1")], ["the end of the page"]
    )
