from ansible_collections.aftermath.lab.plugins.plugin_utils.checks import prints

FETCH = "curl --fail --silent --show-error --insecure --max-time 8 --noproxy '' --proxy http://10.10.1.1:3128"
SCHEMES = ("http", "https")


def assert_passes(build, url="http://docs.example.com/"):
    prints(build, f"{FETCH} {url}", "Welcome, 10.10.1.1.")


def test_allowed(nodes):
    """A build machine reaches both sites through the proxy, by HTTP and HTTPS."""
    for site in ("packages.example.com", "docs.example.com"):
        for scheme in SCHEMES:
            assert_passes(nodes["build"], f"{scheme}://{site}/")


def test_other_sites(nodes):
    """It reaches no other site, not by a name that merely starts alike, nor by a bare address."""
    assert_passes(nodes["build"])
    for site in ("paste.example.com", "docs.example.com.example.net", "10.10.1.80"):
        for scheme in SCHEMES:
            assert "Welcome" not in nodes["build"].run(f"{FETCH} {scheme}://{site}/").stdout, f"{site} is let through"


def test_other_clients(nodes):
    """A machine outside the build range cannot use the proxy."""
    assert_passes(nodes["build"])
    for scheme in SCHEMES:
        assert "Welcome" not in nodes["outside"].run(f"{FETCH} {scheme}://docs.example.com/").stdout
