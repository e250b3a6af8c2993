"""Refusals and notices in terms of the tools. The server words them for the command line."""

import re

from handoffs.client import Problem
from handoffs.rules.visible import clip_middle

_LONGEST = 1_500
_AS_TOOLS = {
    "start --takeover": 'run(op=start, more={"takeover":true}), if the person says so',
    "start --wait": "a later run(op=start)",
    "start": "run(op=start)",
    "request": "run(op=handoff)",
    "recover": "run(op=recover)",
    "complete": "run(op=complete)",
    "finish": "run(op=finish)",
    "handover": "the handover with read()",
    "tasks": "read(kind=task)",
    "sources": "read(kind=source)",
    "records": "read(kind=KIND)",
    "check": "your own tools, add what you saw as a check (with command, and exit_code in `more`)",
}
_WITH_ARGUMENT = {"show": "ref", "records --kind": "kind"}
_IN_PLACE = {
    "no_task": "No task is chosen. Start one with run(op=start) and a `task` or a goal. read(kind=task) lists them.",
    "no_run": "This needs a run. Start one with run(op=start).",
}
_NEXT = {
    "needs_review": "Give the person this link, and do no work until they approve:",
    "no_token": "Ask the person to do that.",
    "unauthenticated": "Ask the person to run `handoffs init` in this folder.",
    "unreachable": "Tell the person, and do nothing with outside effects until it answers.",
}


def refusal(problem: Problem) -> str:
    said = [_IN_PLACE.get(problem.code) or in_tool_terms(clip_middle(problem.detail, _LONGEST))]
    if problem.code == "outcome_unknown" and "task" not in problem.extra:
        said.append(f"read(ref={problem.extra['ref']}) gives its check.")
    if problem.code == "invalid" and "required" in problem.detail:
        said.append("A field that the tool does not list goes in `more`.")
    return " ".join(filter(None, [*said, _NEXT.get(problem.code), str(problem.extra.get("url", ""))]))


def in_tool_terms(text: str) -> str:
    return re.sub(r"`handoffs ([^`]{1,60})`", _as_tool, text)


def _as_tool(named: re.Match[str]) -> str:
    command, _, argument = named[1].rpartition(" ")
    if command in _WITH_ARGUMENT:
        return f"read({_WITH_ARGUMENT[command]}={argument})"
    return _AS_TOOLS.get(named[1], named[0])
