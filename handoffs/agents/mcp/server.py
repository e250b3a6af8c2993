"""The tools over standard input and output, through the official SDK."""

from contextlib import suppress
from importlib.metadata import version

import anyio
from anyio import to_thread
from mcp import types
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server

from handoffs.agents.mcp import runs
from handoffs.agents.mcp.answering import answer
from handoffs.agents.mcp.call import Call, Memory
from handoffs.agents.mcp.tools import INSTRUCTIONS, TOOLS
from handoffs.client import Problem
from handoffs.client.conversations import forget_session_variables


def serve() -> None:
    forget_session_variables()
    memory = Memory()
    try:
        anyio.run(_serve, memory)
    finally:
        with suppress(Problem):
            runs.pause(Call(memory))


async def _serve(memory: Memory) -> None:
    # A model that sends several calls at once means them in that order.
    one_at_a_time = anyio.CapacityLimiter(1)

    async def call_tool(_: ServerRequestContext, call: types.CallToolRequestParams) -> types.CallToolResult:
        session = str((call.meta or {}).get("sessionId") or "")  # only Codex sends it
        asked = (memory, call.name, call.arguments or {}, session)
        text, is_error = await to_thread.run_sync(answer, *asked, limiter=one_at_a_time)
        return types.CallToolResult(content=[types.TextContent(text=text)], is_error=is_error)

    server = Server(
        "handoffs", version=version("handoffs"), instructions=INSTRUCTIONS, on_list_tools=_list, on_call_tool=call_tool
    )
    async with stdio_server() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())


async def _list(_: ServerRequestContext, __: types.PaginatedRequestParams | None) -> types.ListToolsResult:
    reads = types.ToolAnnotations(read_only_hint=True)
    return types.ListToolsResult(
        tools=[
            types.Tool(
                name=name,
                description=tool.description,
                input_schema=tool.schema,
                annotations=reads if tool.only_reads else None,
            )
            for name, tool in TOOLS.items()
        ]
    )
