"""JSON over a bare socket: importing http.client would double the cost of a reset."""

import json
import os
import socket
import sys
import time

# The exit status of an agent whose run was ended under it. It is started again.
FENCED = 75


def pauses():
    pause = 0.05
    while True:
        yield
        time.sleep(pause)
        pause = min(pause * 1.5, 0.5)


def exchange(url, method, headers, body=None):
    """The status and the reply. A server that is away is asked again, with the same headers."""
    port, _, path = url.removeprefix("http://127.0.0.1:").partition("/")
    data = b"" if body is None else json.dumps(body, separators=(",", ":"), ensure_ascii=False).encode()
    headers = headers | {"Content-Type": "application/json", "Content-Length": len(data)}
    head = "".join(f"{name}: {value}\r\n" for name, value in headers.items() if value != "")
    for _ in pauses():
        with socket.socket() as connection:
            connection.connect(("127.0.0.1", int(port)))
            connection.sendall(f"{method} /{path} HTTP/1.0\r\n{head}\r\n".encode() + data)
            if reply := connection.makefile("rb").read():
                return int(reply.split()[1]), json.loads(reply.partition(b"\r\n\r\n")[2])
    return None


class Api:
    def __init__(self, url, token, run=""):
        self.url, self.token, self.run = url, token, run

    def call(self, method, path, body=None, expecting=None):
        """Any refusal but the one that is expected ends the process."""
        key = os.urandom(8).hex() if method == "POST" else ""
        headers = {"Authorization": f"Bearer {self.token}", "Handoffs-Run": self.run, "Idempotency-Key": key}
        status, reply = exchange(self.url + path, method, headers, body)
        if status >= 400 and reply["code"] != expecting:
            sys.exit(FENCED if reply["code"] == "run_ended" else f"{method} {path}: {reply}")
        return reply

    def get(self, path):
        return self.call("GET", path)

    def post(self, path, body=None, expecting=None):
        return self.call("POST", path, body, expecting)


def rpc(url, method, expecting=None, **params):
    body = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
    reply = exchange(url, "POST", {"A2A-Version": "1.0"}, body)[1]
    if "error" in reply and reply["error"]["code"] != expecting:
        sys.exit(f"{method}: {reply}")
    return reply.get("result")
