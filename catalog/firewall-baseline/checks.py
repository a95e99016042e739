from ansible_collections.aftermath.lab.plugins.plugin_utils.checks import reachable, refused, serving


def test_open(nodes):
    """Another host reaches SSH and HTTPS."""
    reachable(nodes["probe"], "node1:22", says="SSH-")
    with serving(nodes["node1"], 443):
        reachable(nodes["probe"], "node1:443")


def test_closed(nodes):
    """Other ports are closed to the network, and open to node1 itself."""
    for port in (80, 41871):
        with serving(nodes["node1"], port):
            refused(nodes["probe"], f"node1:{port}", works_from=nodes["node1"])


def test_outgoing(nodes):
    """node1 gets answers on its own connections."""
    reachable(nodes["node1"], "probe:22", says="SSH-")
