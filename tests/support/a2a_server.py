"""A real A2A agent, built on the official SDK, that does what a script says and counts its executions.

`agent_in_thread()` lets a test change the script and tamper with calls. `agent_in_process()` outlives a killed
caller and takes its script as `module:function`. Either answers `GET /tally`.
"""

import asyncio
import json
import pkgutil
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import uvicorn
from a2a.helpers.proto_helpers import new_data_part, new_message, new_task_from_user_message, new_text_part
from a2a.server.agent_execution import AgentExecutor
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.routes import create_jsonrpc_routes
from a2a.server.tasks import InMemoryTaskStore, TaskUpdater
from a2a.types import AgentCapabilities, AgentCard, AgentInterface, AgentSkill, Part, TaskState
from google.protobuf.json_format import MessageToDict
from starlette.applications import Starlette
from starlette.responses import JSONResponse, Response
from starlette.routing import Route


def _part(value):
    return (
        value if isinstance(value, Part) else new_text_part(value) if isinstance(value, str) else new_data_part(value)
    )


class Turn:
    """One execution: the message that began it, and what a script can do. A text is a text part, the rest data."""

    def __init__(self, context, queue):
        self.context, self.queue = context, queue
        self.message = MessageToDict(context.message)
        self.first = self.taskless = context.current_task is None
        self.ask = next((part["data"] for part in self.message["parts"] if "data" in part), {})
        self.updater = TaskUpdater(queue, context.task_id, context.context_id)

    async def become(self, state, *said):
        if self.taskless:
            self.taskless = False
            await self.queue.enqueue_event(new_task_from_user_message(self.context.message))
        message = self.updater.new_agent_message([*map(_part, said)]) if said else None
        await self.updater.update_status(TaskState.Value(f"TASK_STATE_{state}"), message)

    async def complete(self, *parts):
        await self.become("WORKING")
        if parts:
            await self.updater.add_artifact([*map(_part, parts)])
        await self.become("COMPLETED")

    async def reply(self, *parts):
        """With a message, and no task."""
        await self.queue.enqueue_event(new_message([*map(_part, parts)], context_id=self.context.context_id))


async def echo(turn):
    await turn.complete(turn.ask)


class Agent(AgentExecutor):
    """`tamper(call, forward)` stands between the wire and the SDK, and returns the response."""

    def __init__(self, script=echo, token=""):
        self.script, self.token, self.tamper = script, token, None
        self.executions, self.cancellations, self.calls, self.bytes = [], [], [], 0
        # All are kept until they are closed: one that is collected with tasks pending can deadlock the collector.
        self.handlers = []
        self.forget()
        self.app = Starlette(routes=[Route("/", self._call, methods=["POST"]), Route("/tally", self._tally)])

    def forget(self):
        """Starts with no tasks, as after a restart."""
        self.handlers.append(DefaultRequestHandler(self, InMemoryTaskStore(), _CARD))
        self.sdk = create_jsonrpc_routes(self.handlers[-1], "/")[0].endpoint

    async def execute(self, context, event_queue):
        turn = Turn(context, event_queue)
        self.executions.append(turn.message)
        await self.script(turn)

    async def cancel(self, context, event_queue):
        self.cancellations.append(context.task_id)
        await TaskUpdater(event_queue, context.task_id, context.context_id).cancel()

    async def _call(self, request):
        body = await request.body()
        call = json.loads(body)
        self.calls.append(call["method"])
        if self.token and request.headers.get("Authorization") != f"Bearer {self.token}":
            return Response(status_code=401)
        response = await (self.tamper(call, lambda: self.sdk(request)) if self.tamper else self.sdk(request))
        self.bytes += len(body) + len(getattr(response, "body", b""))
        return response

    async def _tally(self, request):
        return JSONResponse({name: getattr(self, name) for name in ("executions", "cancellations", "calls", "bytes")})


_CARD = AgentCard(
    name="scripted",
    description="Does what its script says.",
    version="1",
    supported_interfaces=[AgentInterface(url="http://127.0.0.1/", protocol_binding="JSONRPC", protocol_version="1.0")],
    capabilities=AgentCapabilities(),
    default_input_modes=["text/plain", "application/json"],
    default_output_modes=["text/plain", "application/json"],
    skills=[AgentSkill(id="any", name="any", description="Any work.", tags=["any"])],
)


def _listener(port=0):
    """Listening before the server starts, so that no caller has to wait for it."""
    listener = socket.create_server(("127.0.0.1", port), backlog=1024)
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener, f"http://127.0.0.1:{listener.getsockname()[1]}/"


@contextmanager
def agent_in_thread(script=echo, token="", port=0):
    """The agent, with its `url`."""
    agent = Agent(script, token)
    listener, agent.url = _listener(port)
    server = uvicorn.Server(uvicorn.Config(agent.app, log_config=None, log_level="critical", lifespan="off", ws="none"))
    loop, stopping = asyncio.new_event_loop(), asyncio.Event()

    async def serve():
        server.config.load()
        server.lifespan = server.config.lifespan_class(server.config)
        await server.startup([listener])
        await stopping.wait()
        # Not uvicorn's own shutdown, which takes 0.2 s and waits for the calls that a test left hanging.
        for closing in (*server.servers, *(each.transport for each in server.server_state.connections)):
            closing.close()
        for handler in agent.handlers:
            await handler.aclose()

    def run():
        with asyncio.Runner(loop_factory=lambda: loop) as runner:
            runner.run(serve())

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    try:
        yield agent
    finally:
        loop.call_soon_threadsafe(stopping.set)
        thread.join(10)


@contextmanager
def agent_in_process(script=f"{__name__}:echo", token=""):
    """Its address."""
    listener, url = _listener()
    command = [sys.executable, "-m", __name__, str(listener.fileno()), script, token]
    with listener, subprocess.Popen(command, cwd=Path(__file__).parents[2], pass_fds=[listener.fileno()]) as process:
        try:
            yield url
        finally:
            process.kill()


def tally(url):
    """The message of each execution, the tasks cancelled, each call's method, and the bytes of all bodies."""
    with build_opener(ProxyHandler({})).open(f"{url}tally", timeout=30) as response:
        return json.load(response)


if __name__ == "__main__":
    descriptor, script, token = sys.argv[1:]
    config = uvicorn.Config(Agent(pkgutil.resolve_name(script), token).app, log_level="critical", ws="none")
    uvicorn.Server(config).run([socket.socket(fileno=int(descriptor))])
