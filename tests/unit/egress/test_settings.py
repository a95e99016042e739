import json
import os
import platform

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.egress import (
    EgressSettings,
    Mirrors,
    load_egress,
    load_mirrors,
)
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.egress.urls import Url
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.images import ensure_image
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.errors import InputError
from support.egress import apt_get, apt_root, make_repository, web_server

PASSWORD = "64853c7c" * 2  # it appears in the ids of tests, which must be the same in every worker


@pytest.fixture
def controller(tmp_path, monkeypatch):
    """Gives the controller the apt sources, apt settings and environment that the test names, and no others."""
    for name in list(os.environ):
        if name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    monkeypatch.setattr(platform, "freedesktop_os_release", lambda: {"ID": "debian", "VERSION_CODENAME": "bookworm"})

    def configure(sources="", config="", **environment):
        for name, value in {"APT_CONFIG": apt_root(tmp_path, sources, config), **environment}.items():
            monkeypatch.setenv(name, value)
        return os.environ["APT_CONFIG"]

    return configure


def test_mirrors_come_from_debians_sources_and_not_a_vendors(controller, tmp_path):
    controller(
        "deb [signed-by=/usr/share/keyrings/vendor.gpg] https://vendor.test/debian bookworm main\n"
        "deb http://other.test/debian bookworm-backports main\n"
        f"deb https://me:{PASSWORD}@mirror.test/debian bookworm main contrib\n"
    )
    (tmp_path / "etc/apt/sources.list.d/security.sources").write_text(
        "Types: deb\nURIs: https://mirror.test:8443/security\nSuites: bookworm-security\nComponents: main\n"
        "Signed-By: /usr/share/keyrings/debian-archive-keyring.gpg\n"
    )
    mirrors = load_mirrors()
    assert mirrors.urls == ["http://mirror.test/debian", "http://mirror.test:8443/security"]
    assert (mirrors.debian.real.scheme, mirrors.debian.real.login) == ("https", f"me:{PASSWORD}".encode())


def test_a_downloaded_release_file_says_whose_a_source_is(controller, tmp_path):
    make_repository(tmp_path / "www", ["one"])
    with web_server(tmp_path / "www") as server:
        assert apt_get(controller(f"deb [trusted=yes] {server.url} test main\n"), "update").returncode == 0
    assert load_mirrors().urls == [server.url]


def test_without_debians_sources_the_mirror_is_mmdebstraps(controller, tmp_path, monkeypatch):
    controller("deb http://ubuntu.test/ubuntu noble main\n")
    main, security = load_mirrors().urls
    assert main.endswith("/debian")
    assert security.endswith("/debian-security")
    monkeypatch.setenv("PATH", str(tmp_path))
    assert load_mirrors().urls == []
    with pytest.raises(InputError, match=r"this controller has no apt.*imported disk"):
        ensure_image("debian12")


@pytest.mark.parametrize(
    ("config", "environment", "given", "url", "expected"),
    [
        ("", {}, {}, "http://m.test", None),
        ("", {"HTTP_PROXY": "env.test:1"}, {}, "https://m.test", "env.test:1"),
        ("", {"http_proxy": "a.test:1", "https_proxy": "b.test:2"}, {}, "https://m.test", "b.test:2"),
        ('Acquire::http::Proxy "http://apt.test:2";', {"http_proxy": "env.test:1"}, {}, "http://m.test", "apt.test:2"),
        ('Acquire::http::Proxy::m.test "DIRECT";', {"http_proxy": "env.test:1"}, {}, "http://m.test", None),
        ('Acquire::http::Proxy "http://apt.test:2";', {}, {"upstream": "own.test:3"}, "https://m.test", "own.test:3"),
        ("", {"http_proxy": "env.test:1"}, {"upstream": "direct"}, "http://m.test", None),
        ("", {"http_proxy": "env.test:1", "no_proxy": "x, .M.test"}, {}, "http://a.m.test", None),
        ("", {"http_proxy": "env.test:1", "no_proxy": "m.test"}, {}, "http://am.test", "env.test:1"),
        ("", {"http_proxy": "env.test:1"}, {"no_proxy": "10.0.0.0/8"}, "http://10.1.1.1", None),
        ("", {"http_proxy": "env.test:1"}, {}, "http://localhost:8080", None),
    ],
)
def test_the_company_proxy_is_chosen_as_apt_would(controller, config, environment, given, url, expected):
    controller(config=config, **environment)
    proxy = load_egress(given).routes().proxy_for(Url.parse(url))
    assert (proxy and proxy.endpoint) == expected


def test_logins_come_from_apts_settings(controller, tmp_path):
    controller(config=f'Acquire::http::Proxy "http://me:{PASSWORD}%40%25@apt.test:2";')
    (tmp_path / "etc/apt/auth.conf").write_text(f"machine m.test/debian\nlogin me password {PASSWORD}\n")
    routes = load_egress().routes()
    assert routes.proxy_for(Url.parse("http://m.test")).login == f"me:{PASSWORD}@%".encode()
    assert routes.with_login(Url.parse("https://m.test/debian")).login == f"me:{PASSWORD}".encode()
    assert routes.with_login(Url.parse("http://m.test/debian")).login is None
    assert routes.with_login(Url.parse("https://m.test/other")).login is None


def test_only_reveal_shows_a_login():
    for model, value in (
        (Mirrors, load_mirrors(f"https://me:{PASSWORD}@m.test/debian")),
        (EgressSettings, load_egress({"upstream": f"http://me:{PASSWORD}@p.test:1", "allow": "a.test, b.test"})),
    ):
        assert PASSWORD not in f"{value} {value!r} {value.model_dump_json()}"
        assert model.model_validate(json.loads(json.dumps(value.reveal()))).reveal() == value.reveal()


def test_a_list_implies_its_mode():
    assert load_egress("{Allow: [a.test]}").mode == "allow"
    assert load_egress({"allow": ["a.test"], "mode": "None"}).mode == "none"
    assert load_egress({"mode": "none"}).for_build().mode == "mirrors"


@pytest.mark.parametrize(
    ("load", "value", "message"),
    [
        (load_egress, {"upstrem": f"http://me:{PASSWORD}@p.test"}, "did you mean 'upstream'"),
        (load_egress, {"upstream": f"socks5://me:{PASSWORD}@p.test"}, "upstream: must start with http"),
        (load_egress, {"upstream": f"http://me:{PASSWORD}/x@p.test"}, "percent-encode"),
        (load_egress, f"http://me:{PASSWORD}@p.test", "must be a mapping"),
        (load_egress, {"mode": "closed"}, "mode: must be"),
        (load_egress, {"mode": "allow"}, "needs a list"),
        (load_egress, {"allow": ["https://a.test/only/this"]}, "cannot see into TLS"),
        (load_egress, {"ca": "/nonexistent/ca.pem"}, "Cannot read the CA"),
        (load_egress, {"ca": __file__}, "holds no CA certificate"),
        (load_mirrors, f"ftp://me:{PASSWORD}@m.test", "debian: must start with http"),
        (load_mirrors, [f"http://me:{PASSWORD}@m.test"], "must be a mapping"),
        (load_mirrors, {"debian_security": "http://m.test"}, "'debian' is required"),
    ],
)
def test_bad_input_is_named_without_its_password(load, value, message):
    with pytest.raises(InputError, match=message) as caught:
        load(value)
    assert PASSWORD not in str(caught.value)
