from ansible_collections.aftermath.lab.plugins.plugin_utils.checks import certificate, reachable

UNKNOWN_ISSUER = 60


def test_trusted(nodes):
    """OpenSSL and curl accept the intranet's certificate."""
    certificate(nodes["node1"], "intranet:443", name="intranet", seconds=10)
    reachable(nodes["node1"], "https://intranet/")


def test_still_checked(nodes):
    """A certificate from another CA is still rejected."""
    reachable(nodes["node1"], "intranet:8443")
    assert nodes["node1"].run("curl -sS --noproxy '*' https://intranet:8443/").rc == UNKNOWN_ISSUER
