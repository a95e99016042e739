"""Real traffic, only ever to servers that the test starts on loopback."""

import asyncio
import http.client
import socket
import ssl
import threading
from contextlib import ExitStack
from ipaddress import ip_address

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.egress import (
    Proxy,
    load_egress,
    load_mirrors,
    upstream,
)
from support.egress import (
    Authority,
    apt_get,
    apt_root,
    company_proxy,
    lab_proxy,
    make_repository,
    new_password,
    tls_front,
    web_server,
)

PACKAGES = [f"package{number}" for number in range(25)]
RELEASE = "/debian/dists/test/Release"


@pytest.fixture(scope="module")
def www(tmp_path_factory):
    folder = tmp_path_factory.mktemp("www")
    make_repository(folder / "debian", PACKAGES)
    (folder / "private").write_text("not for nodes")
    return folder


@pytest.fixture(scope="module")
def authority(tmp_path_factory):
    return Authority.create(tmp_path_factory.mktemp("ca"))


@pytest.fixture
def start():
    with ExitStack() as stack:
        yield stack.enter_context


@pytest.mark.parametrize("tls", [False, True], ids=["http", "https"])
@pytest.mark.parametrize("company", [False, True], ids=["direct", "company-proxy"])
def test_apt_gets_packages_from_a_mirror_with_a_login(start, www, authority, tmp_path, tls, company):
    password = new_password()
    mirror = start(web_server(www, authority=authority if tls else None, login=f"reader:{password}"))
    outer = start(company_proxy(tmp_path)) if company else None
    proxy = start(lab_proxy(f"{mirror.login_url}/debian", ca=authority.ca, upstream=outer.url if outer else "direct"))
    config = apt_root(
        tmp_path / "apt",
        f"deb [trusted=yes] {proxy.urls[0]} test main\n",
        f'Acquire::http::Proxy "http://127.0.0.1:{proxy.ports["node1"]}"; Acquire::http::Pipeline-Depth "10";',
    )
    for arguments in (["update", "--error-on=any"], ["update", "--error-on=any"], ["download", *PACKAGES]):
        done = apt_get(config, *arguments)
        assert done.returncode == 0, done.stderr
    assert len(list((tmp_path / "apt").glob("*.deb"))) == len(PACKAGES)
    assert {(request.node, request.outcome) for request in proxy.requests} == {("node1", "answered")}
    assert {request.status for request in proxy.requests} == {200, 304, 404}
    assert password not in repr(proxy.requests)
    assert not any("Proxy-Authorization" in headers for _, _, headers, _ in mirror.seen)
    if outer:
        assert mirror.endpoint in outer.log.read_text()
    else:
        assert len({port for _, path, _, port in mirror.seen if path.endswith(".deb")}) == 1


@pytest.mark.parametrize("tls", [False, True], ids=["http", "https"])
def test_the_company_proxy_may_itself_speak_tls(start, www, authority, tmp_path, tls):
    mirror = start(web_server(www, authority=authority if tls else None))
    address, _, port = start(company_proxy(tmp_path)).url.replace("http:", "https:").rpartition(":")
    proxy = start(
        lab_proxy(mirror.url, ca=authority.ca, upstream=f"{address}:{start(tls_front(authority, int(port)))}")
    )
    assert proxy.fetch(proxy.urls[0] + RELEASE) == (200, (www / RELEASE[1:]).read_bytes())


def test_pipelined_requests_are_answered_in_order_past_a_refusal(start, www):
    mirror = start(web_server(www))
    proxy = start(lab_proxy(f"{mirror.url}/debian"))
    paths = [RELEASE, "/private", "/debian/absent", "/debian/%2e%2e/private", RELEASE]
    with socket.create_connection(("127.0.0.1", proxy.ports["node1"])) as client:
        client.sendall("".join(f"GET {mirror.url}{path} HTTP/1.1\r\nHost: x\r\n\r\n" for path in paths).encode())
        client.shutdown(socket.SHUT_WR)
        answers = client.makefile("rb").read().split(b"HTTP/1.1 ")[1:]
    assert [int(answer[:3]) for answer in answers] == [200, 403, 404, 403, 200]
    assert [request.outcome for request in proxy.requests] == ["answered", "refused", "answered", "refused", "answered"]
    assert [path for _, path, _, _ in mirror.seen] == [RELEASE, "/debian/absent", RELEASE]


def test_an_images_own_https_mirror_is_plain_http_to_its_nodes(start, www, authority):
    (www / "repomd.xml").write_text("index")
    mirror = start(web_server(www, authority=authority))
    proxy = start(lab_proxy("http://debian.example/debian", nodes={"node1": [mirror.url]}, ca=authority.ca))
    assert proxy.fetch(f"{mirror.url.replace('https:', 'http:')}/repomd.xml") == (200, b"index")


def test_each_node_reaches_only_the_mirrors_of_its_image(start, www):
    first, second = start(web_server(www)), start(web_server(www))
    proxy = start(lab_proxy(first.url, nodes={"node1": [first.url], "node2": [second.url]}))
    statuses = [proxy.fetch(server.url + RELEASE, node=node)[0] for node in proxy.ports for server in (first, second)]
    assert statuses == [200, 403, 403, 200]
    assert [request.node for request in proxy.requests] == ["node1", "node1", "node2", "node2"]


@pytest.mark.parametrize("mode", ["mirrors", "open", "none"])
def test_a_service_of_the_controller_is_out_of_reach(start, www, mode):
    mirror, service = start(web_server(www)), start(web_server(www))
    proxy = start(lab_proxy(f"{mirror.url}/debian", mode=mode))
    for host in ("127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]"):
        assert proxy.fetch(f"http://{host}:{service.server_port}/private")[0] == 403
        assert proxy.fetch(f"{host}:{service.server_port}", "CONNECT")[0] == 403
    assert proxy.fetch(mirror.endpoint, "CONNECT")[0] == 403
    assert proxy.fetch(mirror.url + RELEASE, "PUT", body=b"x" * 3_000_000)[0] == 403
    assert not service.seen + mirror.seen
    assert proxy.fetch(mirror.url + RELEASE)[0] == (403 if mode == "none" else 200)


def test_a_name_is_looked_up_once_and_only_after_it_is_allowed(start, www, monkeypatch):
    asked = []

    async def resolve(host):
        asked.append(host)
        return [ip_address("127.0.0.1")]

    monkeypatch.setattr(upstream, "_resolve", resolve)
    mirror, service = start(web_server(www)), start(web_server(www))
    proxy = start(lab_proxy(f"http://mirror.test:{mirror.server_port}", allow=[f"a.test:{service.server_port}"]))
    assert proxy.fetch(f"http://mirror.test:{mirror.server_port}{RELEASE}")[0] == 200
    assert proxy.fetch(f"http://a.test:{service.server_port}/private")[0] == 403
    assert proxy.fetch(f"http://b.test:{service.server_port}/private")[0] == 403
    assert (asked, service.seen) == (["mirror.test", "a.test"], [])


@pytest.mark.parametrize("company", [False, True], ids=["direct", "company-proxy"])
def test_a_listed_server_takes_tunnels_and_uploads(start, www, authority, tmp_path, company):
    def echo(handler):
        handler.answer(200, handler.rfile.read(int(handler.headers["Content-Length"])))

    plain, secure = start(web_server(www, pages={"/echo": echo})), start(web_server(www, authority=authority))
    outer = start(company_proxy(tmp_path)).url if company else "direct"
    proxy = start(lab_proxy(f"{plain.url}/debian", allow=[plain.endpoint, secure.endpoint], upstream=outer))
    assert proxy.fetch(f"{plain.url}/echo", "POST", body=b"x" * 500_000) == (200, b"x" * 500_000)
    assert proxy.fetch(f"{plain.url}/echo", "TRACE")[0] == 403
    context = ssl.create_default_context(cafile=authority.ca)
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    client = http.client.HTTPSConnection("127.0.0.1", proxy.ports["node1"], context=context)
    client.set_tunnel("127.0.0.1", secure.server_port)
    client.request("GET", "/private")
    assert client.getresponse().read() == b"not for nodes"
    assert (proxy.requests[-1].method, proxy.requests[-1].url) == ("CONNECT", f"{secure.url}/")
    client.close()


def test_a_mirrors_redirects_are_followed_and_its_login_stays_with_it(start, www):
    storage, service = start(web_server(www)), start(web_server(www))
    targets = {"/debian/a": RELEASE, "/debian/b": storage.url + RELEASE, "/debian/c": f"{service.url}/private"}
    targets["/debian/loop"] = "loop"
    pages = {path: lambda handler, to=to: handler.answer(302, Location=to) for path, to in targets.items()}
    mirror = start(web_server(www, login=f"reader:{new_password()}", pages=pages))
    proxy = start(lab_proxy(f"{mirror.login_url}/debian", mode="mirrors", allow=[storage.endpoint]))
    assert [proxy.fetch(mirror.url + path)[0] for path in targets] == [200, 200, 403, 502]
    assert "Authorization" not in storage.seen[0][2]
    assert not service.seen


def test_an_error_page_cannot_show_the_login(start, www):
    def quote_request(handler):
        handler.answer(500, str(handler.headers).encode(), Set_Cookie="session=1")

    mirror = start(web_server(www, login=f"reader:{new_password()}", pages={"*": quote_request}))
    proxy = start(lab_proxy(mirror.login_url))
    assert proxy.fetch(mirror.url + RELEASE) == (500, b"Internal Server Error\n")
    assert "Set-Cookie" not in proxy.headers


@pytest.mark.parametrize(
    ("fault", "tls", "message"),
    [
        ("ca", True, "certificate is not trusted"),
        ("mirror", True, "rejected the login; see aftermath_mirrors"),
        ("proxy", True, "rejected the login; see aftermath_egress.upstream"),
        ("proxy", False, "rejected the login; see aftermath_egress.upstream"),
    ],
)
def test_a_failure_on_the_way_names_its_cause(start, www, authority, tmp_path, fault, tls, message):
    password, wrong = new_password(), new_password()
    mirror = start(web_server(www, authority=authority if tls else None, login=f"reader:{password}"))
    outer = start(company_proxy(tmp_path))
    url = mirror.login_url.replace(password, wrong) if fault == "mirror" else mirror.login_url
    company = outer.url.replace(outer.password, wrong) if fault == "proxy" else outer.url
    proxy = start(lab_proxy(url, upstream=company, ca=None if fault == "ca" else authority.ca))
    status, body = proxy.fetch(proxy.urls[0] + RELEASE)
    assert (status, proxy.requests[0].outcome) == (502, "failed")
    assert message in proxy.requests[0].reason
    assert not any(secret in f"{body} {proxy.requests}" for secret in (password, wrong, outer.password))


def test_a_mirror_that_is_down_is_a_failure_and_no_refusal(start):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        proxy = start(lab_proxy(f"http://127.0.0.1:{reserved.getsockname()[1]}"))
        assert proxy.fetch(proxy.urls[0] + RELEASE)[0] == 502
    assert (proxy.requests[0].outcome, proxy.requests[0].reason.split(": ")[1]) == ("failed", "Connection refused")


def test_a_body_streams_and_one_that_is_cut_off_is_not_passed_as_whole(start, www):
    received = threading.Event()

    def half(handler):
        handler.wfile.write(b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n4\r\nhalf\r\n")
        received.wait(10)
        handler.close_connection = True

    mirror = start(web_server(www, pages={"*": half}))
    proxy = start(lab_proxy(mirror.url))
    client = proxy.connection()
    client.request("GET", mirror.url + RELEASE)
    response = client.getresponse()
    assert response.read(4) == b"half"
    assert not proxy.requests
    received.set()
    with pytest.raises(http.client.IncompleteRead):
        response.read()
    assert proxy.requests[0].outcome == "failed"


def test_a_mirror_may_drop_an_idle_connection(start, www):
    def answer_and_hang_up(handler):
        handler.answer(200, b"ok")
        handler.close_connection = True

    mirror = start(web_server(www, pages={"*": answer_and_hang_up}))
    client = start(lab_proxy(mirror.url)).connection()
    for _ in range(3):
        client.request("GET", mirror.url + RELEASE)
        assert client.getresponse().read() == b"ok"


@pytest.mark.parametrize(("path", "status"), [(RELEASE, 200), ("/private", 403), ("/debian/../private", 403)])
def test_openwrts_wget_names_the_server_only_in_the_host_header(start, www, path, status):
    mirror = start(web_server(www))
    client = start(lab_proxy(f"{mirror.url}/debian")).connection()
    client.request("GET", path, headers={"Host": mirror.url.removeprefix("http://")})
    assert client.getresponse().status == status


@pytest.mark.parametrize(
    ("sent", "status"),
    [
        (b"\x16\x03\x01 junk\r\n\r\n", b"400"),
        (b"GET / HTTP/1.0\r\n\r\n", b"403"),
        (b"GET http://[/ HTTP/1.0\r\n\r\n", b"403"),
    ],
)
def test_nonsense_gets_an_answer(start, www, sent, status):
    proxy = start(lab_proxy(start(web_server(www)).url))
    with socket.create_connection(("127.0.0.1", proxy.ports["node1"])) as client:
        client.sendall(sent)
        assert client.makefile("rb").read().split()[1] == status


def test_closing_ends_connections_and_removes_the_socket(start, www, tmp_path, monkeypatch):
    mirrors = load_mirrors(start(web_server(www)).url)
    monkeypatch.chdir(tmp_path)

    async def scenario():
        async with Proxy(load_egress({"upstream": "direct"}), mirrors) as proxy:
            await proxy.listen_unix("node1", mirrors.urls, tmp_path.joinpath("p").relative_to(tmp_path))
            reader, writer = await asyncio.open_unix_connection("p")
            writer.write(f"HEAD {mirrors.urls[0]}{RELEASE} HTTP/1.1\r\nHost: x\r\n\r\n".encode())
            assert (await reader.readuntil(b"\r\n\r\n")).startswith(b"HTTP/1.1 200")
        assert await asyncio.wait_for(reader.read(), 5) == b""
        writer.close()

    asyncio.run(scenario())
    assert not list(tmp_path.iterdir())
