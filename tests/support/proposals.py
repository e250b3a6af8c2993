"""The four made-up proposals. `python -m tests.support.proposals` writes them into the demo."""

import io
from dataclasses import dataclass
from pathlib import Path

from docx import Document
from reportlab.lib import colors
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.platypus import PageBreak, Paragraph, SimpleDocTemplate, Spacer, Table

from tests.support.documents import saved

FOLDER = Path(__file__).parents[2] / "handoffs" / "config" / "demo" / "proposals"
ADDRESSEE = "Proposal for Example Bakery: one electric deck oven"
MADE_UP = "This firm and its offer are made up."


@dataclass(frozen=True)
class Proposal:
    firm: str
    contact: str
    opening: str
    specification: dict[str, str]
    price: str
    schedule: str
    terms: str

    @property
    def sections(self):
        return {"Price": self.price, "Schedule": self.schedule, "Terms": self.terms}


def specification(model, decks, area, power):
    return {"Model": model, "Decks": decks, "Baking area": f"{area} m²", "Connection": f"400 V, {power} kW"}


PROPOSALS = {
    "fictive-kitchens.docx": Proposal(
        "Fictive Kitchens",
        "3 Imaginary Quay, Nowhere · offers@fictive-kitchens.example",
        "Thank you for showing us round the bakehouse. The oven below is in stock, and fits through your back door.",
        specification("Hearth 400", "Four, each with its own steam", "3.8", 27),
        "The total price is €14,650 before VAT. It covers delivery, fitting and half a day of training.",
        "We bring the oven on a Monday, when your shop is closed. Installation will be complete by 24 September 2027.",
        "The warranty runs for 36 months. A third is payable with the order, and the rest after the first bake.",
    ),
    "madeup-ovens.pdf": Proposal(
        "Madeup Ovens",
        "12 Invented Road, Nowhere · sales@madeup-ovens.example",
        "We build each oven to order. For your mix of bread and pastry we suggest stone floors on all four decks.",
        specification("Stonebake S4", "Four, with stone floors", "3.6", 26),
        "The oven costs €12,200 before VAT. The fitting costs €1,200 before VAT. There are no other charges.",
        "Building takes about ten weeks. Our fitters will have the oven installed by 18 October 2027.",
        "The warranty runs for 24 months, and includes one service visit. Payment is due 30 days after the invoice.",
    ),
    "pretend-catering.pdf": Proposal(
        "Pretend Catering",
        "Unit 7, Fable Park, Nowhere · quotes@pretend-catering.example",
        "We import in bulk and pass the saving on. This is our best-selling oven for bakeries of your size.",
        specification("Value Deck 4", "Four, with steel floors", "3.4", 28),
        "Our total price is €9,900 before VAT. It covers delivery, fitting and taking your old oven away.",
        "This model is sold out until our next container arrives. The earliest installation date is 26 November 2027.",
        "The warranty runs for 12 months. Half is payable with the order, and half on delivery.",
    ),
    "sample-heatworks.docx": Proposal(
        "Sample Heatworks",
        "1 Placeholder Lane, Nowhere · desk@sample-heatworks.example",
        "We sell straight from the factory. The oven below recovers heat from its flue, which lowers your power bill.",
        specification("Ember Eco", "Four, with shared steam", "3.7", 23),
        "The total price comes to €11,800 before VAT. It covers freight, and fitting by one of our regional partners.",
        "The oven ships from our works on 6 September 2027. A partner will call you to talk about installation.",
        "The warranty runs for 24 months from delivery. Payment is due before the oven leaves our works.",
    ),
}


def as_pdf(proposal):
    styles, out = getSampleStyleSheet(), io.BytesIO()
    grid = [("GRID", (0, 0), (-1, -1), 0.5, colors.lightgrey), ("BACKGROUND", (0, 0), (0, -1), colors.whitesmoke)]
    story = [
        Paragraph(proposal.firm, styles["Heading1"]),
        Paragraph(proposal.contact, styles["Normal"]),
        Spacer(0, 24),
        Paragraph(ADDRESSEE, styles["Heading2"]),
        Paragraph(proposal.opening, styles["BodyText"]),
        Spacer(0, 12),
        Table(list(proposal.specification.items()), [120, 300], style=grid, hAlign="LEFT"),
    ]
    for heading, text in proposal.sections.items():
        story += [PageBreak()] if heading == "Schedule" else []
        story += [Paragraph(heading, styles["Heading3"]), Paragraph(text, styles["BodyText"])]
    story += [Spacer(0, 24), Paragraph(MADE_UP, styles["Italic"])]
    SimpleDocTemplate(out, pagesize=A4, invariant=True, title=ADDRESSEE, author=proposal.firm).build(story)
    return out.getvalue()


def as_docx(proposal):
    document = Document()
    document.core_properties.author = proposal.firm
    document.add_heading(proposal.firm, 0)
    document.add_paragraph(proposal.contact)
    document.add_heading(ADDRESSEE, 1)
    document.add_paragraph(proposal.opening)
    table = document.add_table(0, 2, style="Table Grid")
    for row in proposal.specification.items():
        for cell, text in zip(table.add_row().cells, row, strict=True):
            cell.text = text
    for heading, text in proposal.sections.items():
        document.add_heading(heading, 2)
        document.add_paragraph(text)
    document.add_paragraph().add_run(MADE_UP).italic = True
    return saved(document)


def rendered(name, proposal):
    return as_pdf(proposal) if name.endswith(".pdf") else as_docx(proposal)


if __name__ == "__main__":
    for name, proposal in PROPOSALS.items():
        (FOLDER / name).write_bytes(rendered(name, proposal))
