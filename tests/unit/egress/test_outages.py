"""Which failures beyond the lab are outages, and which stay the node's affair."""

import socket
import threading
from contextlib import ExitStack

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.egress import outages
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.egress.rules import Rules
from support.egress import apt_get, apt_root, company_proxy, lab_proxy, make_repository, web_server

RELEASE = "/debian/dists/test/Release"


def status(code):
    return lambda request: request.answer(code)


def drop(request):
    request.close_connection = True


def cut_short(request):
    request.answer(200, b"half", **{"Content-Length": 100})
    request.close_connection = True


@pytest.fixture
def start():
    with ExitStack() as stack:
        yield stack.enter_context


@pytest.fixture
def mirror(start, tmp_path):
    make_repository(tmp_path / "www/debian", ["tool"])
    return start(web_server(tmp_path / "www"))


@pytest.fixture
def proxy(start, mirror):
    return start(lab_proxy(f"{mirror.url}/debian", watched=True))


@pytest.fixture
def deaf(start):
    listener = start(socket.socket())
    listener.bind(("127.0.0.1", 0))
    return f"127.0.0.1:{listener.getsockname()[1]}"


@pytest.mark.parametrize(
    ("page", "words"), [(status(503), "status 503"), (status(429), "status 429"), (drop, "closed|not valid HTTP")]
)
def test_a_failing_mirror_is_an_outage_until_it_serves_the_same_url(mirror, proxy, page, words):
    mirror.pages["*"] = page
    proxy.fetch(mirror.url + RELEASE)
    (outage,) = proxy.outages()
    assert outage.startswith(f"The mirror {mirror.endpoint} failed on {mirror.url}{RELEASE}: ")
    assert any(word in outage for word in words.split("|"))
    proxy.fetch(mirror.url + RELEASE)
    mirror.pages.clear()
    assert (proxy.fetch(mirror.url + RELEASE)[0], proxy.outages()) == (200, [])


@pytest.mark.parametrize("page", [status(503), cut_short])
def test_one_package_that_apt_cannot_get_is_an_outage(mirror, proxy, tmp_path, page):
    through = f'Acquire::http::Proxy "http://127.0.0.1:{proxy.ports["node1"]}";'
    config = apt_root(tmp_path / "apt", f"deb [trusted=yes] {proxy.urls[0]} test main\n", through)
    assert (apt_get(config, "update").returncode, proxy.outages()) == (0, [])
    mirror.pages["*"] = lambda it: page(it) if it.path.endswith(".deb") else it.answer(200)
    assert apt_get(config, "download", "tool").returncode
    assert "/pool/tool_1.0" in proxy.outages()[0]


def test_a_silent_mirror_is_an_outage_although_the_client_has_left(mirror, proxy, monkeypatch):
    monkeypatch.setattr(outages, "STALL_SECONDS", 0)
    asked, over = threading.Event(), threading.Event()
    mirror.pages["*"] = lambda _: (asked.set(), over.wait())
    connection = proxy.connection()
    connection.request("GET", mirror.url + RELEASE)
    assert asked.wait(20)
    connection.close()
    found = proxy.outages()
    over.set()
    assert "no answer for" in found[0]


def test_one_node_being_served_does_not_help_another(start, mirror):
    urls = [f"{mirror.url}/debian"]
    proxy = start(lab_proxy(urls[0], nodes={"node1": urls, "node2": urls}, watched=True))
    mirror.pages["*"] = status(503)
    proxy.fetch(mirror.url + RELEASE, headers={"User-Agent": "Debian APT-HTTP/1.3"})
    mirror.pages.clear()
    assert (proxy.fetch(mirror.url + RELEASE, node="node2")[0], len(proxy.outages())) == (200, 1)


def test_what_a_node_makes_up_is_no_outage(mirror, proxy, deaf):
    mirror.pages["/debian/provokes"] = status(500)
    urls = (f"{mirror.url}/debian/pool/guessed.deb", f"{mirror.url}/debian/provokes", f"http://{deaf}/")
    assert [proxy.fetch(url)[0] for url in urls] == [404, 500, 403]
    assert proxy.outages() == []


def test_a_rate_limit_that_a_node_provokes_is_no_outage(mirror, proxy, monkeypatch):
    monkeypatch.setattr(outages, "MOST_BY_HAND", 2)
    assert [proxy.fetch(mirror.url + RELEASE)[0] for _ in range(2)] == [200, 200]
    mirror.pages["*"] = status(429)
    assert (proxy.fetch(mirror.url + RELEASE)[0], proxy.outages()) == (429, [])


def test_a_listed_server_is_an_outage_only_if_all_of_it_fails(start, mirror, tmp_path):
    listed = start(web_server(tmp_path, pages={"/status/503": status(503)}))
    proxy = start(lab_proxy(f"{mirror.url}/debian", watched=True, allow=[listed.endpoint]))
    assert (proxy.fetch(f"{listed.url}/status/503")[0], proxy.outages()) == (503, [])
    listed.pages["*"] = status(503)
    proxy.fetch(f"{listed.url}/tool")
    assert proxy.outages() == [f"The listed server {listed.endpoint} failed on {listed.url}/tool: status 503."]


def test_a_company_proxy_that_is_down_is_an_outage_and_a_dead_host_behind_it_is_not(
    start, mirror, deaf, tmp_path, monkeypatch
):
    monkeypatch.setattr(Rules, "listing", lambda *_: None)  # as in the mode `open`, which would refuse loopback

    def outages_behind(upstream):
        proxy = start(lab_proxy(f"{mirror.url}/debian", watched=True, upstream=upstream, allow=[deaf]))
        assert proxy.fetch(f"http://{deaf}/")[0] >= 500
        return proxy.outages()

    assert outages_behind(start(company_proxy(tmp_path)).url) == []
    assert outages_behind(f"http://{deaf}")[0].startswith(f"The proxy {deaf} failed")
