"""JSON-RPC as A2A 1.0 binds it, and what each error proves."""

import json
from typing import Any

from handoffs.models import Endpoint
from handoffs.outbound import untrusted
from handoffs.outbound.failures import CallFailed, NoSuchTask, Rejected
from handoffs.outbound.posting import post
from handoffs.rules.secrets import mask

_NO_SUCH_TASK = -32001
# Raised before any work starts. An internal error or a bad reply from the agent may come after it.
_REJECTIONS = (-32700, -32600, -32601, -32602, -32002, -32003, -32004, -32005, -32008, -32009)
# Not 302 or 303, which can follow a request that was carried out, nor 408, 409 or a gateway's 5xx.
_REJECTING_STATUSES = (301, 307, 308, 400, 401, 402, 403, 404, 405, 406, 410, 411, 413, 414, 415, 422, 429, 431)
_LONGEST_REASON = 1000


def call(endpoint: Endpoint, method: str, params: dict[str, Any], seconds: float) -> Any:
    request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
    body = json.dumps(request, separators=(",", ":"), ensure_ascii=False).encode(errors="backslashreplace")
    headers = {"Content-Type": "application/json", "A2A-Version": "1.0", "User-Agent": "handoffs"}
    if endpoint.token:
        headers["Authorization"] = f"Bearer {endpoint.token}"
    status, content = post(endpoint.url, body, headers, seconds)
    try:
        reply = untrusted.load(content, endpoint.token)
    except ValueError:
        reply = None
    match reply:
        case {"error": {"code": int(code)} as error} if "jsonrpc" in reply and abs(code) < 2**31:
            kind = NoSuchTask if code == _NO_SUCH_TASK else Rejected if code in _REJECTIONS else CallFailed
            kind = Rejected if status in (401, 403) else kind
            said = mask(str(error.get("message", "")))[:_LONGEST_REASON]
            raise kind(f"It answered with error {code}.{_advice(status)}", said)
        case {"result": result} if status == 200:
            return result
    if status == 200:
        raise CallFailed("Its reply is not JSON-RPC.")
    raise (Rejected if status in _REJECTING_STATUSES else CallFailed)(f"It answered HTTP {status}.{_advice(status)}")


def _advice(status: int) -> str:
    if 300 <= status < 400:
        return " Redirects are not followed: an admin can register the final address."
    if status in (401, 403):
        return " An admin can check its token."
    return " An admin can check its address." if status in (404, 405) else ""
