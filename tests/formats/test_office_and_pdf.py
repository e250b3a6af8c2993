import datetime
import io

import pytest
from docx import Document as WordFile
from PIL import Image
from pypdf import PdfWriter
from reportlab.pdfgen.canvas import Canvas

from handoffs.formats.documents import Document, read_document
from handoffs.formats.documents.cell_values import as_shown
from tests.formats.test_documents import parts
from tests.support.documents import docx, pdf, saved, unzipped, xlsx, zipped

WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


def edited(data, part, old, new):
    files = unzipped(data)
    assert old.encode() in files[part]
    return zipped(files | {part: files[part].replace(old.encode(), new.encode())})


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def with_body(xml):
    return edited(docx(), "word/document.xml", "<w:body>", f"<w:body>{xml}")


def test_a_pdf_is_read_by_page():
    assert read_document("a.pdf", b"\r\n" + pdf("Total 12,500 €\nnet", "", "Terms")) == Document(
        "pdf", "Total 12,500 €\nnet\n\nTerms", [(0, "page 1"), (20, "page 3")], ["page 2"]
    )


@pytest.mark.parametrize("algorithm", ["RC4-128", "AES-256"])
def test_a_pdf_that_opens_without_a_password_is_read(algorithm):
    writer, out = PdfWriter(clone_from=io.BytesIO(pdf("Total"))), io.BytesIO()
    writer.encrypt("", "owner", algorithm=algorithm)
    writer.write(out)
    assert parts("a.pdf", out.getvalue()) == [("page 1", "Total")]


def test_a_filled_form_gives_its_values():
    canvas = Canvas(io.BytesIO())
    canvas.drawString(50, 700, "Bid")
    canvas.acroForm.textfield(name="Price", value="500 EUR")
    canvas.acroForm.textfield(name="Notes", value="")
    canvas.showPage()
    assert parts("a.pdf", canvas.getpdfdata()) == [("page 1", "Bid\nPrice: 500 EUR")]


def test_a_word_file_is_read_in_order_with_its_margins():
    file = WordFile(io.BytesIO(docx("Offer", "", table=[["Item", "Price"], ["Chair", 12]])))
    file.add_paragraph("Terms")
    file.tables[0].cell(0, 0).merge(file.tables[0].cell(0, 1))
    file.sections[0].header.paragraphs[0].text = "Example Furniture"
    file.sections[0].footer.paragraphs[0].text = "Prices are net"
    picture = io.BytesIO()
    Image.new("L", (1, 1)).save(picture, "PNG")
    file.add_picture(picture)
    assert read_document("a.docx", saved(file)).unread == ["picture 1"]
    assert parts("a.docx", saved(file)) == [
        ("paragraph 1", "Offer"),
        ("table 1, row 1", "Item Price"),
        ("table 1, row 2", "Chair | 12"),
        ("paragraph 2", "Terms"),
        ("header", "Example Furniture"),
        ("footer", "Prices are net"),
    ]


def test_tracked_changes_count_as_accepted():
    mark = run("1", '<w:vertAlign w:val="superscript"/>')
    body = (
        f"<w:sdt><w:sdtContent><w:p>{run('Total ')}<w:del><w:r><w:delText>600</w:delText></w:r></w:del>"
        f"<w:moveFrom>{run('moved')}</w:moveFrom>{run('hidden', '<w:vanish/>')}<w:ins>{run('500')}</w:ins>{mark}"
        "</w:p></w:sdtContent></w:sdt>"
        f"<w:tbl><w:tr><w:trPr><w:del/></w:trPr><w:tc><w:p>{run('gone')}</w:p></w:tc></w:tr></w:tbl>"
    )
    assert parts("a.docx", with_body(body)) == [("paragraph 1", "Total 500¹")]


def test_footnotes_are_read():
    kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/footnotes"
    link = f'<Relationship Id="notes" Type="{kind}" Target="footnotes.xml"/></Relationships>'
    notes = (
        f'<w:footnotes xmlns:w="{WORD}"><w:footnote w:type="separator"><w:p/></w:footnote>'
        f"<w:footnote><w:p>{run('Without VAT')}</w:p></w:footnote></w:footnotes>"
    )
    files = unzipped(edited(docx("Total"), "word/_rels/document.xml.rels", "</Relationships>", link))
    data = zipped(files | {"word/footnotes.xml": notes})
    assert parts("a.docx", data) == [("paragraph 1", "Total"), ("footnote 1", "Without VAT")]


def test_a_workbook_is_read_by_sheet_and_row_whatever_size_it_declares():
    data = xlsx({"Prices": [["Item"], [], ["Chair", None, (0.19, "0%"), datetime.date(2026, 10, 1)]], "Empty": []})
    data = edited(data, "xl/worksheets/sheet1.xml", 'ref="A1:D3"', 'ref="A1"')
    assert read_document("a.xlsx", data) == Document(
        "xlsx",
        "Item\nChair |  | 19% | 2026-10-01",
        [(0, "sheet Prices, row 1"), (5, "sheet Prices, row 3")],
        ["sheet Empty"],
    )


def test_a_formula_gives_its_saved_result_or_is_named_as_unread():
    data, places = xlsx({"A": [["Total", "=2*3"]]}), [(0, "sheet A, row 1")]
    unread = ["sheet A, formulas saved without their results"]
    assert read_document("a.xlsx", data) == Document("xlsx", "Total", places, unread)
    data = edited(data, "xl/worksheets/sheet1.xml", "</f><v>", "</f><v>6")
    assert read_document("a.xlsx", data) == Document("xlsx", "Total | 6", places, [])


@pytest.mark.parametrize(
    ("value", "number_format", "shown"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (12500, "General", "12500"),
        (0, "General", "0"),
        (-3, 'General" kg"', "-3 kg"),
        (2.675, "0.00", "2.68"),
        (12500, '#,##0.00\\ "€"', "12,500.00 €"),
        (12500, "#,##0\\ [$CHF-807]", "12,500 CHF"),
        (-5, '"$"#,##0.00', "-$5.00"),
        (-5, '"$"#,##0_);[Red]\\("$"#,##0\\)', "($5)"),
        (-5, "0;[Red]0", "-5"),
        (1234.5, '_-[$£-809]* #,##0.00_-;\\-[$£-809]* #,##0.00_-;_-[$£-809]* "-"??_-;_-@_-', "£ 1,234.50"),
        (0, '0;-0;"-"??', "-"),
        (0.075, "0.0%", "7.5%"),
        (19, '0"%"', "19%"),
        (1_250_000, '[>=1000000]0.00,,"M";0', "1.25M"),
        (42, "000-000", "000-042"),
        (1.5, "0.0#", "1.5"),
        (1.5, "# ?/?", "1.5"),
        (12500, "0.00E+00", "12500"),
        (True, "General", "TRUE"),
        (datetime.datetime.fromisoformat("2026-10-01T09:30"), "dd.mm.yyyy", "2026-10-01"),
        (datetime.datetime.fromisoformat("2026-10-01T09:30"), "m/d/yy h:mm", "2026-10-01 09:30"),
        (datetime.timedelta(hours=36), "[h]:mm", "36:00"),
    ],
)
def test_a_value_is_written_as_its_format_shows_it(value, number_format, shown):
    assert as_shown(value, number_format) == shown
