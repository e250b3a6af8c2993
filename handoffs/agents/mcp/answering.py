"""One call of a tool, from its arguments to its reply."""

from handoffs.agents import autostart
from handoffs.agents.mcp import advice
from handoffs.agents.mcp.arguments import Json, checked
from handoffs.agents.mcp.call import Call, Memory
from handoffs.agents.mcp.tools import TOOLS
from handoffs.client import Problem
from handoffs.rules.visible import storable


def answer(memory: Memory, name: str, arguments: Json, session: str = "") -> tuple[str, bool]:
    """The text, and whether it is an error."""
    try:
        return storable(_answer(memory, name, arguments, session)), False
    except Problem as problem:
        return storable(advice.refusal(problem)), True


def _answer(memory: Memory, name: str, arguments: Json, session: str) -> str:
    if name not in TOOLS:
        raise Problem("no_tool", f"There is no such tool. The tools are {', '.join(TOOLS)}.")
    tool, call = TOOLS[name], Call(memory, session)
    try:
        reply = tool.answer(call, **checked(tool.schema, arguments))
    except Problem as problem:
        is_down = problem.code == "unreachable" and not problem.in_doubt
        if is_down and autostart.is_embedded(call.context.url) and autostart.start_embedded():
            raise Problem("restarted", "The Handoffs server was down, and now runs. Call this again.") from None
        raise
    notices = [] if tool.only_reads or name == "run" else call.notices()
    return "\n".join([reply, *call.remarks, *map(advice.in_tool_terms, notices)])
