"""A chat-completions endpoint on loopback that answers from a script."""

import json
import threading
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

USAGE = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110}
DROP, HANG = "drop", "hang"


@dataclass
class Reply:
    body: dict | str
    status: int = 200
    headers: dict = field(default_factory=dict)


def call(name, arguments):
    text = arguments if isinstance(arguments, str) else json.dumps(arguments)
    return {"id": f"id-{name}", "type": "function", "function": {"name": name, "arguments": text}}


def run(command):
    return call("exec", {"node": "node1", "command": command})


def answer(*calls, usage=USAGE, **fields):
    message = {"role": "assistant", "content": None, "tool_calls": list(calls), **fields}
    return Reply({"model": "small-0501", "choices": [{"message": message}], "usage": usage})


def refusal(status, text="No.", **headers):
    return Reply({"error": {"message": text}}, status, {name.replace("_", "-"): it for name, it in headers.items()})


FINISH = answer(call("finish", {"success": True, "summary": "Done."}))


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        self.body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.requests.append(self)
        reply = server.script.pop(0) if len(server.script) > 1 else server.script[0]
        reply = reply(self.body) if callable(reply) else reply
        if reply == HANG:
            server.closing.wait()
        if isinstance(reply, Reply):
            content = (reply.body if isinstance(reply.body, str) else json.dumps(reply.body)).encode()
            self.send_response(reply.status)
            for name, value in {
                "Content-Type": "application/json",
                "Content-Length": len(content),
                **reply.headers,
            }.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(content)

    def log_message(self, *_):
        pass


@contextmanager
def chat_server(*script, tls=None):
    """The last entry of the script is repeated. A function is given the request's body."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        server.script, server.requests, server.closing = list(script), [], threading.Event()
        server.origin = f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}"
        server.settings = {"agent": "model", "model": "small", "base_url": f"{server.origin}/v1"}
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()
