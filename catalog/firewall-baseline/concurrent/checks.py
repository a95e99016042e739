from ansible_collections.aftermath.lab.plugins.plugin_utils.checks import reachable, refused


def test_blocked(nodes):
    """SSH answers the probe, except from the scanner's address."""
    probe, node = nodes["probe"], nodes["node1"]
    reachable(probe, "node1:22", says="SSH-")
    probe.check_output("ip address add 10.10.0.66/24 dev eth1 && ip route add 10.10.0.1 dev eth1 src 10.10.0.66")
    try:
        refused(probe, "10.10.0.1:22", works_from=node)
    finally:
        probe.check_output("ip address delete 10.10.0.66/24 dev eth1")
