"""A proxy on loopback in front of the cloud's services, which injects faults."""

import http.client
import json
import socket
import threading
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

PORTS = (5000, 8774, 9292, 9696)


class Front:
    """Set `fault` to a function of method, path and body that returns None or a fault.

    With `lost-request`, `429` and `503` the service hears nothing. With `lost-reply` and `done-but-504` it acts.
    """

    def __init__(self, folder):
        self.folder, self.fault = folder, None
        self.requests = []
        self._servers = {port: ThreadingHTTPServer(("127.0.0.1", 0), _Handler) for port in PORTS}
        for port, server in self._servers.items():
            server.front, server.inner_port = self, port
            server.socket.listen(64)
            threading.Thread(target=server.serve_forever, daemon=True).start()

    def url(self, port):
        return f"http://127.0.0.1:{self._servers[port].server_port}"

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        for server in self._servers.values():
            server.shutdown()
            server.server_close()

    def forward(self, port, method, path, body, headers):
        with closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
            connection.sock = socket.socket(socket.AF_UNIX)
            connection.sock.connect(str(self.folder / f"{port}.sock"))
            connection.request(method, path, body, _without(headers.items(), "host", "accept-encoding"))
            reply = connection.getresponse()
            content = reply.read()
        # The catalogue and all links must lead back here.
        for inner in PORTS:
            for end in ("/", '"'):
                content = content.replace(f"http://127.0.0.1:{inner}{end}".encode(), f"{self.url(inner)}{end}".encode())
        return reply.status, _without(reply.getheaders(), "content-length", "transfer-encoding", "location"), content


def _without(headers, *names):
    return {name: value for name, value in headers if name.lower() not in (*names, "connection")}


class _Handler(BaseHTTPRequestHandler):
    def _serve(self):
        front = self.server.front
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        front.requests.append((self.command, self.path))
        fault = front.fault and front.fault(self.command, self.path, body)
        if fault in (None, "lost-reply", "done-but-504"):
            status, headers, content = front.forward(
                self.server.inner_port, self.command, self.path, body, self.headers
            )
        if fault in ("lost-request", "lost-reply"):
            return
        if fault:
            # As a careless gateway would, it quotes the request.
            quoted = f"cannot serve {self.headers.get('X-Auth-Token')} {body.decode()}"
            status, headers, content = int(fault[-3:]), {"Retry-After": "0"}, json.dumps({"message": quoted}).encode()
        try:
            self.send_response_only(status)
            for name, value in {**headers, "Content-Length": len(content), "Connection": "close"}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(content)
        except ConnectionError:  # the client was killed
            pass

    do_GET = do_POST = do_PUT = do_DELETE = _serve

    def log_message(self, *arguments):
        pass
