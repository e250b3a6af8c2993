"""What to do about a refusal, where that depends on something the server cannot know."""

import re

from handoffs.client.context import Context, variable
from handoffs.client.errors import Problem


def advised(problem: Problem) -> Problem:
    if problem.code == "invalid":
        # The server names a place in the request, which whoever typed the command never saw.
        problem.detail = re.sub(r"^(\w+\.\d+\.)?rule\.\w+:", "--rule:", problem.detail)
    if advice := _advice(problem.code):
        problem.extra["advice"] = advice
    return problem


def _advice(code: str) -> str:
    if code in ("run_ended", "task_stopped") and not variable("RUN") and Context().link.run:
        return "This folder's link names that run until the next `handoffs start` or `handoffs use TASK`."
    if code == "forbidden" and not variable("TOKEN"):
        return "This folder's link holds an agent's token. Use the pages, or put a person's in HANDOFFS_TOKEN."
    if code == "unauthenticated" and not variable("TOKEN"):
        return "`handoffs init` links this folder again."
    return ""
