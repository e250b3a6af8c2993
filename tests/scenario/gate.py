"""A loopback proxy that holds each of the worker's writes until the test says what becomes of it."""

import json
import queue
import re
import threading
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

# It only ends a hang.
PATIENCE = 120
_RUNNERS_OWN = re.compile(r"/runs(/[^/]+/end)?$")


class WorkerGone(Exception):
    pass


class Call:
    def __init__(self, gate, method, path, headers, data):
        self.gate, self.method, self.path, self.headers, self.data = gate, method, path, headers, data
        self.route = re.sub(r"^/api/v1/tasks/[^/]+", "", path)
        self.body = json.loads(data or "{}")
        self.run = headers.get("Handoffs-Run")
        self.status = self.reply = None
        self.released = threading.Event()

    @property
    def is_result(self):
        return self.route == "/records" and self.body["kind"] == "result"

    def deliver(self):
        """The server gets it. The caller has no reply until `released`."""
        with closing(HTTPConnection("127.0.0.1", self.gate.upstream, timeout=PATIENCE)) as server:
            server.request(self.method, self.path, self.data, self.headers)
            response = server.getresponse()
            self.status, self.reply = response.status, response.read()
        self.gate.delivered.append(self)

    def let_through(self):
        self.deliver()
        self.released.set()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        gate, data = self.server, self.rfile.read(int(self.headers.get("Content-Length", 0)))
        call = Call(gate, self.command, self.path, dict(self.headers), data)
        if call.method == "GET" or _RUNNERS_OWN.search(call.route):
            call.deliver()
            if call.route.endswith("/end") and call.run not in gate.killed_runs:
                gate.held.put(None)
        else:
            gate.held.put(call)
            call.released.wait(PATIENCE)
        if call.status:
            with suppress(ConnectionError):
                self.send_response(call.status)
                self.send_header("Content-Type", "application/json")
                self.send_header("Content-Length", str(len(call.reply)))
                self.end_headers()
                self.wfile.write(call.reply)

    do_POST = do_GET

    def log_message(self, *_):
        pass


class Gate(ThreadingHTTPServer):
    def __init__(self, upstream):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.upstream, self.url = upstream, f"http://127.0.0.1:{self.server_port}"
        self.held, self.delivered, self.killed_runs = queue.Queue(), [], set()

    def next_write(self):
        try:
            call = self.held.get(timeout=PATIENCE)
        except queue.Empty:
            raise WorkerGone("No write came.") from None
        if call is None:
            raise WorkerGone("The worker left without finishing.")
        return call

    def writes(self):
        """Those of the worker that reached the server."""
        return [call for call in self.delivered if call.method != "GET" and not _RUNNERS_OWN.search(call.route)]


@contextmanager
def gate_before(port):
    with Gate(port) as gate:
        threading.Thread(target=gate.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield gate
        finally:
            gate.shutdown()
