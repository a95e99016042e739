"""Servers on loopback for egress tests: a mirror, a company proxy, and our proxy on a thread of its own."""

import asyncio
import base64
import hashlib
import http.client
import os
import secrets
import select
import socket
import socketserver
import ssl
import subprocess
import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.egress import Outages, Proxy, load_egress, load_mirrors


def new_password():
    return secrets.token_hex(8)


def basic(login):
    return "Basic " + base64.b64encode(login.encode()).decode()


@dataclass
class Authority:
    """A private CA, and a server certificate from it for loopback."""

    ca: Path
    context: ssl.SSLContext

    @classmethod
    def create(cls, folder):
        new = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2"
        for command in (
            f"{new} -subj /CN=company -keyout ca.key -out ca.pem",
            f"{new} -subj /CN=mirror -keyout server.key -out server.pem -CA ca.pem -CAkey ca.key"
            " -addext basicConstraints=CA:FALSE -addext subjectAltName=IP:127.0.0.1,DNS:localhost",
        ):
            subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(folder / "server.pem", folder / "server.key")
        return cls(folder / "ca.pem", context)


class Handler(SimpleHTTPRequestHandler):
    """Serves a folder. `server.pages` maps a path, or `*`, to a function that answers instead."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        self.server.seen.append((self.command, self.path, self.headers, self.client_address[1]))
        if self.server.login and self.headers["Authorization"] != basic(self.server.login):
            self.answer(401, WWW_Authenticate="Basic")
        elif page := self.server.pages.get(self.path, self.server.pages.get("*")):
            page(self)
        else:
            super().do_GET()

    do_POST = do_PUT = do_GET

    def answer(self, status, body=b"", **headers):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def web_server(folder, *, authority=None, login=None, pages=None):
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder))
    server.seen, server.login, server.pages = [], login, pages or {}
    server.handle_error = lambda *_: None
    if authority:
        server.socket = authority.context.wrap_socket(server.socket, server_side=True)
    scheme, server.endpoint = "https" if authority else "http", f"127.0.0.1:{server.server_port}"
    server.url = f"{scheme}://{server.endpoint}"
    server.login_url = f"{scheme}://{login}@{server.endpoint}" if login else server.url
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    try:
        yield server
    finally:
        server.shutdown()
        server.server_close()


@dataclass
class CompanyProxy:
    url: str
    password: str
    log: Path


@contextmanager
def company_proxy(folder):
    """tinyproxy, with a login."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    password, log, config = new_password(), folder / "tinyproxy.log", folder / "tinyproxy.conf"
    config.write_text(f'Port {port}\nListen 127.0.0.1\nTimeout 120\nBasicAuth staff {password}\nLogFile "{log}"\n')
    process = subprocess.Popen(["tinyproxy", "-d", "-c", config], stdout=subprocess.DEVNULL)
    try:
        while not (log.exists() and "Accepting connections" in log.read_text()):
            assert process.poll() is None, "tinyproxy did not start"
            time.sleep(0.01)
        yield CompanyProxy(f"http://staff:{password}@127.0.0.1:{port}", password, log)
    finally:
        process.kill()
        process.wait()


@dataclass
class RunningProxy:
    urls: list
    ports: dict = field(default_factory=dict)
    requests: list = field(default_factory=list)

    def connection(self, node="node1"):
        return http.client.HTTPConnection("127.0.0.1", self.ports[node], timeout=20)

    def fetch(self, url, method="GET", node="node1", **options):
        """The status and body, once the proxy has also reported the request."""
        reported = len(self.requests)
        connection = self.connection(node)
        try:
            connection.request(method, url, **options)
            response = connection.getresponse()
            self.headers = response.headers
            return response.status, response.read()
        finally:
            self.wait_for(reported + 1)
            connection.close()

    def wait_for(self, count):
        deadline = time.monotonic() + 10
        while len(self.requests) < count:
            assert time.monotonic() < deadline, "a request was never reported"
            time.sleep(0.002)


@contextmanager
def lab_proxy(mirrors, *, nodes=None, watched=False, **egress):
    """Our proxy. `nodes` maps each node to its mirrors' URLs; by default node1 has them all."""
    mirrors = load_mirrors(mirrors)
    running, outages = RunningProxy(mirrors.urls), Outages() if watched else None
    proxy = Proxy(
        load_egress({"upstream": "direct", "no_proxy": [], **egress}), mirrors, running.requests.append, outages
    )
    loop, faults = asyncio.new_event_loop(), []
    running.outages = lambda: asyncio.run_coroutine_threadsafe(outages.take(), loop).result(30)
    loop.set_exception_handler(lambda _, context: faults.append(context))
    for node, urls in (nodes or {"node1": mirrors.urls}).items():
        running.ports[node] = loop.run_until_complete(proxy.listen_tcp(node, urls))
    thread = threading.Thread(target=loop.run_forever)
    thread.start()
    try:
        yield running
    finally:
        asyncio.run_coroutine_threadsafe(proxy.close(), loop).result(10)
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()
    assert not faults


def make_repository(folder, packages):
    """An unsigned apt repository with the suite `test`."""
    index = ""
    (folder / "pool").mkdir(parents=True)
    for name in packages:
        content, file = os.urandom(70_000), f"pool/{name}_1.0+b1~rc_all.deb"
        (folder / file).write_bytes(content)
        index += f"Package: {name}\nVersion: 1.0+b1~rc\nArchitecture: all\nFilename: {file}\nSize: {len(content)}\n"
        index += f"SHA256: {hashlib.sha256(content).hexdigest()}\nDescription: test\n\n"
    (folder / "dists/test/main/binary-amd64").mkdir(parents=True)
    (folder / "dists/test/main/binary-amd64/Packages").write_text(index)
    (folder / "dists/test/Release").write_text(
        "Origin: Debian\nSuite: test\nComponents: main\nArchitectures: amd64\nDate: Mon, 01 Jan 2024 00:00:00 UTC\n"
        f"SHA256:\n {hashlib.sha256(index.encode()).hexdigest()} {len(index)} main/binary-amd64/Packages\n"
    )


def apt_root(folder, sources="", config=""):
    """A value for APT_CONFIG with which apt reads and writes nothing of this machine's."""
    for part in ("etc/apt/apt.conf.d", "etc/apt/preferences.d", "etc/apt/sources.list.d", "var/lib/apt/lists/partial"):
        (folder / part).mkdir(parents=True, exist_ok=True)
    (folder / "var/cache/apt/archives/partial").mkdir(parents=True, exist_ok=True)
    (folder / "status").touch()
    (folder / "etc/apt/sources.list").write_text(sources)
    (folder / "apt.conf").write_text(
        f'Dir "{folder}"; Dir::State::status "{folder}/status"; APT::Architecture "amd64"; APT::Sandbox::User "root";\n'
        f'Acquire::Retries "0"; Acquire::Languages "none";\n{config}\n'
    )
    return str(folder / "apt.conf")


def apt_get(config, *arguments):
    environment = {"APT_CONFIG": config, "PATH": os.environ["PATH"], "LC_ALL": "C"}
    return subprocess.run(
        ["apt-get", *arguments], cwd=Path(config).parent, env=environment, capture_output=True, text=True, timeout=60
    )


@contextmanager
def tls_front(authority, port):
    """Adds TLS to a port on loopback, and yields the new port."""

    class Relay(socketserver.BaseRequestHandler):
        def handle(self):
            with (
                suppress(OSError),
                authority.context.wrap_socket(self.request, server_side=True) as outer,
                socket.create_connection(("127.0.0.1", port)) as inner,
            ):
                while True:
                    source = select.select([outer, inner], [], [])[0][0]
                    if not (data := source.recv(2**16)):
                        break
                    (inner if source is outer else outer).sendall(data)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay) as server:
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server.server_address[1]
        finally:
            server.shutdown()
