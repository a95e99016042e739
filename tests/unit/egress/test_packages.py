"""The cache of packages, between a mirror on loopback and a client."""

import http.client
import os
import time

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.egress import packages
from support.egress import lab_proxy, web_server

FIRST, SECOND = b"1" * 300_000, b"2" * 300_000


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    def publish(name, content, age=100):
        (tmp_path / name).write_bytes(content)
        os.utime(tmp_path / name, (time.time() - age,) * 2)

    def swap(name):
        """For other content under the same date, which shows whether the mirror sent it."""
        before = (tmp_path / name).stat()
        (tmp_path / name).write_bytes(SECOND)
        os.utime(tmp_path / name, ns=(before.st_atime_ns, before.st_mtime_ns))

    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    with web_server(tmp_path) as server, lab_proxy(server.url) as proxy:
        server.publish, server.swap, server.cache = publish, swap, tmp_path / "cache/aftermath/packages"
        server.get = lambda name, **options: proxy.fetch(f"{proxy.urls[0]}/{name}", **options)
        publish("a.deb", FIRST)
        yield server


@pytest.mark.parametrize(("name", "again"), [("b.deb", FIRST), ("b.rpm", FIRST), ("Release", SECOND)], ids=len)
def test_a_package_comes_from_the_cache_and_an_index_never(mirror, name, again):
    mirror.publish(name, FIRST)
    assert mirror.get(name) == (200, FIRST)
    mirror.swap(name)
    assert mirror.get(name) == (200, again)


def test_a_package_that_was_published_anew_is_fetched(mirror):
    mirror.get("a.deb")
    mirror.publish("a.deb", SECOND, age=0)
    assert [mirror.get("a.deb")[1] == SECOND for _ in range(2)] == [True, True]


def test_a_version_that_the_mirror_has_dropped_is_still_served(mirror, tmp_path):
    mirror.get("a.deb")
    (tmp_path / "a.deb").unlink()
    assert (mirror.get("a.deb"), mirror.get("never.deb")[0]) == ((200, FIRST), 404)


def test_a_mirror_that_refuses_is_not_gone_round(mirror):
    mirror.get("a.deb")
    mirror.pages["*"] = lambda handler: handler.answer(403)
    assert mirror.get("a.deb")[0] == 403


@pytest.mark.parametrize("damaged", ["*.json", "*[!n]"])
def test_a_damaged_cache_is_passed_over(mirror, damaged):
    mirror.get("a.deb")
    (file,) = mirror.cache.glob(damaged)
    file.write_bytes(b"[]")
    assert mirror.get("a.deb") == (200, FIRST)


def test_a_download_that_breaks_off_is_not_kept(mirror):
    def half(handler):
        handler.close_connection = True
        handler.answer(200, b"half", ETag='"1"', **{"Content-Length": 8})

    mirror.pages["*"] = half
    with pytest.raises((http.client.HTTPException, OSError)):
        mirror.get("a.deb")
    assert list(mirror.cache.iterdir()) == []


def test_a_cache_that_cannot_be_written_stops_nothing(mirror, tmp_path):
    (tmp_path / "cache").write_text("a file in its place")
    assert mirror.get("a.deb") == (200, FIRST)


def test_the_cache_is_bounded_and_keeps_what_was_used_last(mirror, monkeypatch, tmp_path):
    monkeypatch.setattr(packages, "MOST_BYTES", 700_000)
    for name in "abac":
        if name != "a":
            mirror.publish(f"{name}.deb", name.encode() * 300_000)
        mirror.get(f"{name}.deb")
        time.sleep(0.02)  # a file's time is coarse
    for name in "abc":
        (tmp_path / f"{name}.deb").unlink()
    assert [mirror.get(f"{name}.deb")[0] for name in "abc"] == [200, 404, 200]
