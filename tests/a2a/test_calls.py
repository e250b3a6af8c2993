"""What each kind of reply proves, and the limits on one. No database is involved."""

import asyncio
import gzip
import json

import pytest
from starlette.responses import JSONResponse, RedirectResponse, Response, StreamingResponse

from handoffs.models import Endpoint
from handoffs.outbound import a2a, parts
from handoffs.outbound.failures import CallFailed, NoSuchTask, NotSent, Rejected, TooLarge
from handoffs.outbound.posting import MAX_REPLY_BYTES
from tests.support.a2a_server import agent_in_thread
from tests.support.services import free_port

MESSAGE = {"messageId": "m", "contextId": "c", "parts": [{"text": "Hello."}]}
TOKEN = "made-up-token"
GZIP = {"Content-Encoding": "gzip"}


def answering(agent, response):
    async def tamper(call, forward):
        return response

    agent.tamper = tamper
    return Endpoint(url=agent.url, token=TOKEN)


def failure(endpoint):
    with pytest.raises(CallFailed) as caught:
        a2a.send(endpoint, MESSAGE)
    return caught.value


def result(value):
    return JSONResponse({"jsonrpc": "2.0", "id": 1, "result": value})


def error(code, message="No."):
    return JSONResponse({"jsonrpc": "2.0", "id": 1, "error": {"code": code, "message": message}})


def test_only_a_clear_no_counts_as_a_rejection(agent):
    expected = {
        Rejected: [error(-32602), error(-32009), *(Response(status_code=code) for code in (401, 404, 413, 429))],
        NoSuchTask: [error(-32001)],
        CallFailed: [
            *(error(code) for code in (-32603, -32006, 7)),
            *(Response(status_code=code) for code in (202, 303, 408, 500, 502, 503, 504)),
            *(Response(body) for body in ("<html>", "[" * 100_000, '{"result": NaN}', b"\xff", "[]", "null")),
            *(result(value) for value in (None, {}, {"task": {"id": ""}}, {"task": {"id": "t", "status": 3}})),
            Response("not gzip", headers=GZIP),
        ],
    }

    for kind, responses in expected.items():
        assert [type(failure(answering(agent, response))) for response in responses] == [kind] * len(responses)


def test_a_refused_connection_proves_that_nothing_left():
    assert type(failure(Endpoint(url=f"http://127.0.0.1:{free_port()}/"))) is NotSent


def test_neither_a_redirect_nor_a_proxy_is_followed(agent, monkeypatch):
    with agent_in_thread() as other:
        for variable in ("HTTP_PROXY", "ALL_PROXY", "http_proxy", "all_proxy"):
            monkeypatch.setenv(variable, other.url)
        for variable in ("NO_PROXY", "no_proxy"):
            monkeypatch.delenv(variable, raising=False)

        assert "Redirects are not followed" in str(failure(answering(agent, RedirectResponse(other.url))))
        assert (agent.calls, other.calls) == (["SendMessage"], [])


def test_a_reply_is_limited_in_size_packed_or_not(agent):
    large = b" " * (MAX_REPLY_BYTES + 1)
    small = gzip.compress(result({"message": {"parts": [{"text": "Done."}]}}).body)

    assert type(failure(answering(agent, Response(large)))) is TooLarge
    assert type(failure(answering(agent, Response(gzip.compress(large, 1), headers=GZIP)))) is TooLarge
    assert a2a.send(answering(agent, Response(small, headers=GZIP)), MESSAGE).parts[0].text == "Done."


def test_a_reply_that_trickles_is_cut_off(agent, monkeypatch):
    async def trickle():
        while True:
            yield b" "
            await asyncio.sleep(0.01)

    monkeypatch.setattr(a2a, "SEND_SECONDS", 0.1)

    assert str(failure(answering(agent, StreamingResponse(trickle())))) == "It did not answer within 0.1 seconds."


def test_a_quoted_token_is_masked_and_any_text_can_be_stored(agent):
    quoting = error(-32602, f"Bad: Bearer {TOKEN}\x00")

    assert failure(answering(agent, quoting)).said == "Bad: Bearer [credential]\\u0000"


@pytest.mark.parametrize(
    ("tasks", "found"),
    [
        ([("other", "c", "x"), ("ours", "c", "m")], "ours"),
        ([("other", "c", "x")], ""),
        ([("ours", "c", None)], "ours"),
        ([("other", "elsewhere", None)], ""),
    ],
)
def test_a_task_is_known_by_its_message_or_as_the_only_one_in_its_context(agent, tasks, found):
    listed = [
        {
            "id": id,
            "contextId": context,
            "status": {},
            "history": message and [{"messageId": message, "role": "ROLE_USER"}],
        }
        for id, context, message in tasks
    ]

    assert a2a.find(answering(agent, result({"tasks": listed})), "c", "m") == found


@pytest.mark.parametrize(
    ("artifacts", "expected"),
    [
        ([[{"text": "Here."}, {"data": {"a": 1}}], [{"data": {"b": 2}}]], {"a": 1, "b": 2}),
        ([[{"data": [1, 2]}]], {"data": [1, 2]}),
        ([[{"text": '{"to'}, {"text": 'tal": 4}'}]], {"total": 4}),
        ([[{"text": "Here:"}, {"text": json.dumps({"a": 1})}]], {"a": 1}),
        ([[{"text": 'Here:\n```json\n{"a": 1}\n```\nBye.'}]], {"a": 1}),
        ([[{"text": "{not JSON"}], [{"text": "Two."}]], {"text": "{not JSON\n\nTwo."}),
        ([[{"url": "http://a.test/f", "filename": "f.pdf"}]], {"files": [{"name": "f.pdf", "url": "http://a.test/f"}]}),
        ([], {}),
    ],
)
def test_parts_become_a_result(artifacts, expected):
    assert parts.result_of([[parts.Part(**part) for part in group] for group in artifacts]) == expected
