"""A model server on loopback that answers from a script, and keeps what it was asked."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.programs import replies
from tests.programs.replies import Reply

APIS = {"/v1/messages": replies.anthropic, "/v1/responses": replies.openai, ":streamGenerateContent": replies.google}


def _strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _strings(part)


class Request:
    def __init__(self, body):
        self.body, self.text = body, "\n".join(_strings(body))

    def __repr__(self):
        return f"<a model request that ends {self.text[-200:]!r}>"


class Model(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.play()

    def play(self, *script):
        """Each entry is a Reply, or a function from the request to one. After the last, the model is done."""
        self.script, self.requests = list(script), []

    def answer(self, request):
        self.requests.append(request)
        entry = self.script.pop(0) if self.script else Reply("Done.")
        return entry(request) if callable(entry) else entry


def _as_event(event):
    name = f"event: {event['type']}\n" if "type" in event else ""
    return f"{name}data: {json.dumps(event)}\n\n"


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        path = self.path.partition("?")[0]
        if path.endswith(":generateContent"):  # how Gemini asks for a summary
            [whole] = replies.google(self.server.answer(Request(json.loads(body))))
            self._send("application/json", json.dumps(whole))
            return
        encode = next((api for ending, api in APIS.items() if path.endswith(ending)), None)
        if not encode:
            self.send_error(404)
            return
        events = encode(self.server.answer(Request(json.loads(body))))
        self._send("text/event-stream", "".join(map(_as_event, events)))

    def _send(self, content_type, text):
        self.send_response(200)
        self.send_header("Content-Type", content_type)
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *arguments):
        pass


@contextmanager
def scripted_model():
    with Model() as model:
        threading.Thread(target=model.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield model
        finally:
            model.shutdown()
