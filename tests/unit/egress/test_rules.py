"""The address rules, as pure functions: nothing here looks a name up or opens a socket."""

from ipaddress import ip_address

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.egress.rules import (
    Allowed,
    Reach,
    RefusedError,
    Rules,
    needed_reach,
)
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.egress.urls import Url

PUBLIC, OWN_PUBLIC, OWN_PRIVATE = "93.184.215.14", "93.184.215.99", "10.0.0.5"
MIRROR = (Url.parse("http://mirror.test/debian"), Url.parse("https://me:pw@mirror.test/debian/"))


def rules(mode, *allow):
    return Rules(mode, [Allowed.parse(entry) for entry in allow], {ip_address(OWN_PUBLIC), ip_address(OWN_PRIVATE)})


def passes(rules, url, *addresses):
    try:
        url = Url.parse(url)
        rules.check_addresses(url, rules.reach(url), map(ip_address, addresses))
    except RefusedError:
        return False
    return True


@pytest.mark.parametrize(
    ("reach", "addresses"),
    [
        (Reach.PUBLIC, f"{PUBLIC} 2606:2800::1 ::ffff:{PUBLIC} 64:ff9b::{PUBLIC}"),
        (Reach.PRIVATE, "10.1.2.3 172.16.0.1 192.168.1.1 100.64.0.1 fd12::1 fec0::1 ::ffff:10.1.2.3 2002:a01:203::"),
        (Reach.CONTROLLER, "127.0.0.1 127.9.9.9 0.0.0.0 0.1.2.3 :: ::1 ::ffff:127.0.0.1 ::127.0.0.1 64:ff9b::7f00:1"),
        (Reach.CONTROLLER, "169.254.169.254 fe80::1 fd00:ec2::254 100.100.100.200 224.0.0.1 ff02::1 255.255.255.255"),
        (Reach.CONTROLLER, f"{OWN_PUBLIC} ::ffff:{OWN_PUBLIC}"),
    ],
)
def test_addresses_are_classed(reach, addresses):
    for address in addresses.split():
        assert needed_reach(ip_address(address), {ip_address(OWN_PUBLIC)}) is reach, address


@pytest.mark.parametrize(
    ("mode", "allow", "url", "addresses", "expected"),
    [
        ("mirrors", "a.test", "http://a.test/", PUBLIC, False),
        ("none", "a.test", "http://a.test/", PUBLIC, False),
        ("open", "", "https://a.test:8443/", PUBLIC, True),
        ("open", "", "http://a.test/", f"{PUBLIC} 127.0.0.1", False),
        ("open", "", "http://a.test/", "10.1.2.3", False),
        ("open", "", "http://a.test/", OWN_PUBLIC, False),
        ("open", "", "http://x.localhost/", "", False),
        ("open", "10.0.0.0/8", "http://a.test/", "10.1.2.3", True),
        ("open", "10.0.0.0/8", "http://a.test/", OWN_PRIVATE, False),
        ("open", "0.0.0.0/0", "http://a.test/", "169.254.169.254", False),
        ("allow", "a.test", "https://A.Test./", "10.1.2.3", True),
        ("allow", "a.test", "https://a.test/", "127.0.0.1", False),
        ("allow", "a.test", "https://a.test:22/", PUBLIC, False),
        ("allow", "a.test", "http://b.a.test/", PUBLIC, False),
        ("allow", "a.test", "http://a.test@b.test/", PUBLIC, False),
        ("allow", "a.test:22", "https://a.test:22/", PUBLIC, True),
        ("allow", "a.test:80", "https://a.test/", PUBLIC, False),
        ("allow", "*.a.test", "http://c.b.a.test/", PUBLIC, True),
        ("allow", "*.a.test", "http://ba.test/", PUBLIC, False),
        ("allow", "http://a.test/pub", "http://a.test/pub/x", PUBLIC, True),
        ("allow", "http://a.test/pub", "http://a.test/pub/../x", PUBLIC, False),
        ("allow", "http://a.test/pub", "https://a.test:80/", PUBLIC, False),
        ("allow", "10.0.0.0/8", "http://10.1.2.3/", "10.1.2.3", True),
        ("allow", "10.0.0.0/8", "http://11.1.2.3/", "11.1.2.3", False),
        ("allow", "localhost:81", "http://localhost:81/", "127.0.0.1 ::1", True),
        ("allow", "[::1]:81", "http://[0::1]:81/", "::1", True),
        ("allow", "127.0.0.1:81", "http://127.0.0.1:82/", "127.0.0.1", False),
    ],
)
def test_modes(mode, allow, url, addresses, expected):
    assert passes(rules(mode, *allow.split()), url, *addresses.split()) is expected


@pytest.mark.parametrize(
    "path",
    [
        "/debian/../x",
        "/debian/%2e%2E/x",
        "/debian/.%2e/x",
        "/debian/%252e%252e/x",
        "/debian/..%2fx",
        "/debian/..%5cx",
        "/debian/..\\x",
        "/debian/..;/x",
        "/debian/..%20/x",
        "/debian/%c0%ae%c0%ae/x",
        "/debian/%ef%bc%8e%ef%bc%8e/x",
        "/debian/%u002e%u002e/x",
        "/debian/a%00",
        "/debian/%25252525252e",
        "/debian-private/x",
        "/debian%2f../x",
        "/Debian/x",
        "/x",
        "/debian/x?to=elsewhere",
    ],
)
def test_no_path_leaves_the_mirror(path):
    assert rules("mirrors").mirror_url("GET", Url.parse(f"http://mirror.test{path}"), [MIRROR]) is None


@pytest.mark.parametrize("path", ["", "/", "/pool/g%2b%2b_1%253a2%7erc..1.deb", "/dists/a/by-hash/SHA256/0f"])
def test_a_mirror_path_is_passed_on_as_it_came(path):
    real = rules("mirrors").mirror_url("GET", Url.parse(f"http://mirror.test/debian{path}"), [MIRROR])
    assert (str(real), real.login) == (f"https://mirror.test/debian{path}", b"me:pw")


@pytest.mark.parametrize(
    ("target", "address", "expected"),
    [
        ("https://storage.test/x", PUBLIC, True),
        ("https://storage.test/x", "10.1.2.3", True),
        ("https://mirror.test/other", "127.0.0.1", True),
        ("https://mirror.test:444/x", "127.0.0.1", False),
        ("https://storage.test/x", "169.254.169.254", False),
        ("https://storage.test/x", OWN_PRIVATE, False),
        ("http://storage.test/x", PUBLIC, False),
    ],
)
def test_redirects_of_a_mirror(target, address, expected):
    lab, target = rules("mirrors"), Url.parse(target)
    try:
        lab.check_addresses(target, lab.redirect_reach(MIRROR[1], MIRROR[1], target), [ip_address(address)])
    except RefusedError:
        assert not expected
    else:
        assert expected
