"""A loopback server for tests, and the replies of OpenAI's chat format."""

import json
import threading
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

HANG_UP = object()
# How the variables begin that would lead to a real provider.
PROVIDER_VARIABLES = ("OPENAI_", "AZURE_", "OLLAMA_", "ANTHROPIC_", "GEMINI_", "GOOGLE_", "AWS_", "BIPARTISAN_")


@dataclass
class Received:
    method: str
    path: str
    headers: dict
    content: bytes

    @property
    def json(self):
        return json.loads(self.content)

    @property
    def prompt(self):
        return self.json["messages"][-1]["content"]


@dataclass
class Server:
    """`respond(received)` gives an answer's text, a body, (status, body), (status, body, headers) or HANG_UP."""

    respond: object
    url: str = ""
    received: list = field(default_factory=list)


def completion(text, finish="stop", model="test-1", **message):
    choice = {"index": 0, "finish_reason": finish, "message": {"role": "assistant", "content": text, **message}}
    usage = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110}
    return {"id": "c", "object": "chat.completion", "created": 1, "model": model, "choices": [choice], "usage": usage}


def error(status, message="no", headers=None, **fields):
    return status, {"error": {"message": message, **fields}}, headers or {}


class _Listener(ThreadingHTTPServer):
    request_queue_size = 256

    def handle_error(self, request, client_address):
        """A client that is killed or gives up mid-reply is part of what is tested."""


@contextmanager
def serving(respond, tls=None):
    server = Server(respond)

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_POST(self):
            content = self.rfile.read(int(self.headers.get("content-length", 0)))
            received = Received(self.command, self.path, {k.lower(): v for k, v in self.headers.items()}, content)
            server.received.append(received)
            reply = server.respond(received)
            if reply is HANG_UP:
                self.close_connection = True
                return
            reply = completion(reply) if isinstance(reply, str) else reply
            status, body, headers = (*reply, {})[:3] if isinstance(reply, tuple) else (200, reply, {})
            data = body if isinstance(body, bytes) else json.dumps(body).encode()
            self.send_response(status)
            for name, value in {"content-type": "application/json", "content-length": len(data), **headers}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(data)

        do_GET = do_POST

        def log_message(self, *_):
            pass

    with _Listener(("127.0.0.1", 0), Handler) as listener:
        if tls:
            listener.socket = tls.wrap_socket(listener.socket, server_side=True)
        server.url = f"{'https' if tls else 'http'}://127.0.0.1:{listener.server_port}/v1"
        threading.Thread(target=listener.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server
        finally:
            listener.shutdown()
