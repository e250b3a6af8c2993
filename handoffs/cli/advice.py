"""What to do about a refusal, where that depends on something the server cannot know."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from handoffs.client.context import Context, variable
from handoffs.client.errors import Problem

# The server names a place in the request, which whoever typed the command never saw.
_AS_TYPED = {
    "invalid": {r"^(\w+\.\d+\.)?rule\.\w+:": "--rule:", r"^keep_steps_days:": "DAYS:"},
    "already_delegated": {r"distinct_from": "--distinct-from"},
}


def advised(problem: Problem) -> Problem:
    for field, typed in _AS_TYPED.get(problem.code, {}).items():
        problem.detail = re.sub(field, typed, problem.detail)
    if advice := _advice(problem):
        problem.extra["advice"] = advice
    return problem


@contextmanager
def listing_faults(headline: str) -> Iterator[None]:
    """For an ask, a result or a type, where a refusal may name many fields."""
    try:
        yield
    except Problem as problem:
        if isinstance(faults := problem.extra.get("errors"), list):
            from handoffs.rules.visible import one_line

            lines = (one_line(f"  {fault['field']}: {fault['message']}") for fault in faults)
            problem.detail = "\n".join([f"{headline} Mend what follows, and try again.", *lines])
        raise


def _advice(problem: Problem) -> str:
    code, extra = problem.code, problem.extra
    # With a task named, the action is another agent's to settle.
    if code == "outcome_unknown" and "task" not in extra:
        return f"`handoffs reconcile {extra['ref']}` runs its check, and says how to settle it."
    if code in ("run_ended", "task_stopped") and not variable("RUN") and Context().link.run:
        return "This folder's link names that run until the next `handoffs start` or `handoffs use TASK`."
    if code == "no_run" and problem.status:
        return "`handoffs start` starts one. HANDOFFS_RUN, or this folder's link, then names it."
    if code == "forbidden" and not variable("TOKEN"):
        return "This folder's link holds an agent's token. Use the pages, or put a person's in HANDOFFS_TOKEN."
    if code == "unauthenticated" and not variable("TOKEN"):
        return "`handoffs init` links this folder again. Away from the server's machine, give it a new `--token`."
    return ""
