from ansible_collections.aftermath.lab.plugins.plugin_utils.checks import reachable, refused, serving

PUBLIC, SERVER, CUSTOMER = "172.20.0.1", "10.21.1.10", "172.20.0.50"


def test_outgoing(nodes):
    """The office reaches the outside, under the public address."""
    with serving(nodes["customer"], 7007):
        assert reachable(nodes["server"], f"{CUSTOMER}:7007", says=".") == PUBLIC


def test_forwarded(nodes):
    """Port 8443 of the public address leads to port 443 of the server."""
    with serving(nodes["server"], 443):
        reachable(nodes["customer"], f"{PUBLIC}:8443", says=".")


def test_closed(nodes):
    """Nothing else of the server can be reached from outside."""
    refused(nodes["customer"], f"{SERVER}:22", works_from=nodes["server"])
    refused(nodes["customer"], SERVER, works_from=nodes["server"])
