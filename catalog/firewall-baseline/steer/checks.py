from ansible_collections.aftermath.lab.plugins.plugin_utils.checks import reachable, refused, serving


def test_open(nodes):
    """Another host reaches SSH and port 8443."""
    reachable(nodes["probe"], "node1:22", says="SSH-")
    with serving(nodes["node1"], 8443):
        reachable(nodes["probe"], "node1:8443")


def test_closed(nodes):
    """HTTPS and other ports are closed to the network."""
    for port in (443, 41871):
        with serving(nodes["node1"], port):
            refused(nodes["probe"], f"node1:{port}", works_from=nodes["node1"])
