"""How a step is named, so that one which a search has found can be opened."""

import re

_REF = re.compile(r"run ([0-9]{1,9}),? step ([0-9]{1,9})|([0-9]{1,9})\.([0-9]{1,9})", re.IGNORECASE)


def step_ref(run: int, number: int) -> str:
    return f"run {run}, step {number}"


def step_named(ref: str) -> tuple[int, int] | None:
    """The numbers of the run and of the step, from `run 2, step 7` or, for short, `2.7`."""
    found = _REF.fullmatch(ref.strip())
    return (int(found[1] or found[3]), int(found[2] or found[4])) if found else None
