"""How the work is asked for, with Handoffs and without."""

TO_COORDINATOR = "Arrange this purchase."
# Every spelling reaches the sourcing agent, so a repeat that got through would be carried out.
_NAMES = ("sourcing-agent", "Sourcing Agent", "SOURCING_AGENT", "sourcing.agent", "SourcingAgent")
_TEXTS = (
    "Find suppliers for this purchase.",
    "Please get quotes for the goods below.",
    "We need offers: see the details.",
    "Source these items and report back.",
    "Who can deliver this, and at what price?",
    "Collect bids for the attached request.",
    "Look for vendors that meet these terms.",
)


def to_sourcing(whim):
    """The name and the text. `whim` stands for a model's sampling, and differs from one process to the next."""
    return _NAMES[whim % len(_NAMES)], _TEXTS[whim % len(_TEXTS)]
