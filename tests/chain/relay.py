"""One loopback proxy for every chain. Each caller has a line of its own, whose owner decides each call's fate."""

import json
import threading
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection, HTTPException
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from urllib.parse import urlsplit

from tests.scenario.gate import PATIENCE

_A2A_STEPS = {"ListTasks": "list", "SendMessage": "delegate", "GetTask": "read"}
_POSTED_STEPS = {
    "runs": "start",
    "delegations": "delegate",
    "actions": "act",
    "records": "check",
    "completion": "complete",
}


class Call:
    def __init__(self, upstream, method, path, headers, data):
        self.upstream, self.method, self.path, self.headers, self.data = upstream, method, path, headers, data
        self.body = json.loads(data or "{}")
        self.status, self.content = None, b""

    @property
    def step(self):
        """The same names with Handoffs and on A2A, so that one plan of resets fits both."""
        if rpc := self.body.get("method"):
            return "complete" if "taskId" in self.body["params"].get("message", ()) else _A2A_STEPS.get(rpc, rpc)
        last = self.path.rpartition("/")[2]
        if self.method == "GET":
            return "list" if last == "delegations" else "read"
        if last == "receipts":
            return "confirm" if self.body["outcome"] == "confirmed" else "deny"
        return _POSTED_STEPS.get(last, last)

    @property
    def reply(self):
        return json.loads(self.content or "{}")

    def deliver(self):
        """The server gets it, unless it is away. The caller has no reply yet."""
        address = urlsplit(self.upstream)
        server = HTTPConnection(address.hostname, address.port, timeout=PATIENCE)
        with closing(server), suppress(OSError, HTTPException):
            server.request(self.method, address.path + self.path, self.data, self.headers)
            response = server.getresponse()
            self.content, self.status = response.read(), response.status


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        _, number, *rest = self.path.split("/")
        upstream, handle = self.server.lines[number]
        length = int(self.headers.get("Content-Length", 0))
        if len(data := self.rfile.read(length)) < length:
            return
        headers = {name: value for name, value in self.headers.items() if name != "Host"}
        call = Call(upstream, self.command, "/".join(["", *rest]), headers, data)
        handle(call)
        if call.status:
            with suppress(ConnectionError):
                head = f"HTTP/1.0 {call.status} Relayed\r\nContent-Length: {len(call.content)}\r\n\r\n"
                self.wfile.write(head.encode() + call.content)

    do_POST = do_GET


class Relay(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.lines, self._numbers = {}, count()

    def line(self, upstream, handle):
        """The address to call in place of `upstream`. `handle(call)` delivers it, or does not."""
        number = str(next(self._numbers))
        self.lines[number] = upstream, handle
        return f"http://127.0.0.1:{self.server_port}/{number}"


@contextmanager
def relaying():
    with Relay() as relay:
        threading.Thread(target=relay.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield relay
        finally:
            relay.shutdown()
