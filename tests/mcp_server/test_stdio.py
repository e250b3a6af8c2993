"""`handoffs mcp` as a process, spoken to by the SDK's client."""

import json
import os
import sys
from contextlib import contextmanager

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from handoffs.client.conversations import Conversation
from tests.cli.shell import GOAL, approve, runs_of
from tests.hooks.terminal import records
from tests.support.server import HANDOFFS

MOST_BYTES = 4_000


@contextmanager
def connected(shell, **variables):
    """Gives the tools' listing, and a function that calls one and gives its text and whether that is an error."""
    server = StdioServerParameters(command=HANDOFFS, args=["mcp"], env=shell.env | variables, cwd=shell.folder)
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(server)) as client:

        def call(name, meta=None, **arguments):
            result = portal.call(lambda: client.call_tool(name, arguments, meta=meta))
            return result.content[0].text, result.is_error

        yield portal.call(client.list_tools).tools, call


def require_portable(schema):
    """Gemini refuses other keywords and objects without properties, and both APIs an array without items."""
    own = {"object": {"properties", "required"}, "array": {"items"}, "string": {"enum"}, "integer": set()}
    assert schema.keys() <= {"type", "description", *own[schema["type"]]}
    parts = schema["properties"].values() if schema["type"] == "object" else []
    assert set(schema.get("required", ())) <= set(schema.get("properties", ()))
    assert parts or schema["type"] != "object"
    for part in [schema["items"]] if schema["type"] == "array" else parts:
        require_portable(part)


def test_a_client_with_no_hooks_goes_from_one_run_to_the_next(shell):
    task = shell.begin()
    with connected(shell) as (listed, call):
        shown = [{"name": one.name, "description": one.description, "inputSchema": one.input_schema} for one in listed]
        assert len(json.dumps(shown).encode()) <= MOST_BYTES
        for tool in listed:
            require_portable(tool.input_schema)

        assert GOAL in call("run", op="start")[0]
        assert call("add", records=[{"kind": "decision", "text": "列は変えない"}]) == ("D1", False)
        assert call("run", op="handoff", text="The context is full.")[0].startswith("Handoff 2 is pending.")
        text, is_error = call("run", op="start")
        assert is_error
        assert text.endswith(f"do no work until they approve: {task.get('/handoffs/2')['url']}")
        approved = approve(task, 2)["text"]
        assert "列は変えない" in approved
        assert call("run", op="start") == (approved, False)
    assert [state for state, _ in runs_of(task)] == ["ended", "idle"]


def test_each_call_finds_its_conversations_present_run(shell, tools, monkeypatch):
    tasks = [shell.begin(), shell.person.create_task("Mend the import.")]
    # This process is the server's parent, so it stands for the agent's program.
    monkeypatch.setattr(os, "getppid", os.getpid)

    def begin(session, task):
        conversation = Conversation(session)
        conversation.bind(str(shell.folder), shell.url, shell.agent.token, task.id)
        conversation.run = shell.agent.task(task.id).start_run(takeover=True)["run"]
        conversation.claim_terminal()
        conversation.save()

    def note(text, meta=None):
        return call("add", meta, records=[{"kind": "note", "text": text}])

    begin("other", tasks[1])
    begin("before", tasks[0])
    with connected(shell, CLAUDE_CODE_SESSION_ID="before") as (_, call):
        begin("cleared", tasks[0])
        assert not note("After the clear.")[1]
        assert not note("From Codex.", {"sessionId": "other"})[1]
        assert note("From the old context.", {"sessionId": "before"})[0].startswith("This run has ended")
    assert [records(task, "note", "text") for task in tasks] == [[("After the clear.",)], [("From Codex.",)]]


def test_without_the_sdk_it_says_what_to_install(shell):
    code = "import sys; sys.modules['mcp'] = None; from handoffs.cli.main import main; sys.exit(main(['mcp']))"
    done = shell.program(sys.executable, "-c", code)
    assert (done.status, done.out) == (1, "")
    assert "-m pip install 'mcp>=" in done.err
