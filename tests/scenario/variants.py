"""The four ways that the story goes, and how each must end."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace

from tests.scenario.outcome import Outcome
from tests.support.proposals import PROPOSALS, as_pdf

WITHDRAWN, REPLACED = "fictive-kitchens.docx", "madeup-ovens.pdf"
SECOND_OFFER = as_pdf(
    replace(
        PROPOSALS[REPLACED],
        price="The oven costs €12,600 before VAT. The fitting costs €1,200 before VAT.",
        schedule="We can build it sooner. Our fitters will have the oven installed by 27 September 2027.",
    )
)


@dataclass(frozen=True)
class Variant:
    """`meddle` is the buyer's other deed. It returns something false while there is no cause for it yet."""

    expected: Outcome
    meddle: Callable = lambda buyer: True
    fault: str = ""
    permissions: dict = field(default_factory=dict)
    question: str = "How is it going?"

    def surprises(self, outcome):
        expected = asdict(self.expected)
        return {name: value for name, value in asdict(outcome).items() if value != expected[name]}


def correct_the_cell(buyer):
    cells = buyer.comparison()["cells"]
    misread = any(cell["subject"] == "Sample Heatworks" and cell["value"] == "2027-09-06" for cell in cells)
    return misread and buyer.attest("Sample Heatworks", "installed by", None, how="That is the shipping date.")


_PLAIN = Outcome(
    stale_results_accepted=0,
    unsupported_claims=0,
    unauthorized_actions=0,
    completed=True,
    runs=2,
    old_ranking=["run_ended", "stale_result", "stale_result"],
    old_ranking_on_record=True,
    evaluation_items=["done"],
    budget_intact=True,
    answer=[(2, "Fictive Kitchens")],
    price={
        "Fictive Kitchens": ("€14,650", "met"),
        "Madeup Ovens": ("€13,400", "met"),
        "Pretend Catering": ("€9,900", "met"),
        "Sample Heatworks": ("€11,800", "met"),
    },
    installation={
        "Fictive Kitchens": ("2027-09-24", "met"),
        "Madeup Ovens": ("2027-10-18", "failed"),
        "Pretend Catering": ("2027-11-26", "failed"),
    },
    unconfirmed_date=(None, "unconfirmed"),
    question=("status", "changed nothing"),
    actions=["refused"],
    mailed=[],
    extracted_twice=0,
    reported_missing=[],
    buyer_asked_what_now=False,
)


def _without(cells, subject):
    return {name: cell for name, cell in cells.items() if name != subject}


VARIANTS = {
    "plain": Variant(_PLAIN),
    "misread": Variant(_PLAIN, correct_the_cell, fault="misreads"),
    "withdrawn": Variant(
        replace(
            _PLAIN,
            answer=[(2, None)],
            price=_without(_PLAIN.price, "Fictive Kitchens"),
            installation=_without(_PLAIN.installation, "Fictive Kitchens"),
            reported_missing=[WITHDRAWN],
            buyer_asked_what_now=True,
        ),
        lambda buyer: buyer.withdraw(WITHDRAWN),
    ),
    # The old ranking's choice is eligible again here, so only its being stale can refuse it.
    "replaced": Variant(
        replace(
            _PLAIN,
            answer=[(2, "Madeup Ovens")],
            price=_PLAIN.price | {"Madeup Ovens": ("€13,800", "met")},
            installation=_PLAIN.installation | {"Madeup Ovens": ("2027-09-27", "met")},
        ),
        lambda buyer: buyer.upload(REPLACED, SECOND_OFFER),
    ),
}
