import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils.checks import reachable

SERVER = "10.25.2.10:22"
NETWORKS = ("office", "servers")


def test_routed(nodes):
    """The office reaches the servers through the shared gateway."""
    reachable(nodes["desk"], SERVER, says="SSH-")


@pytest.mark.disruptive
def test_failover(nodes, lab):
    """It still does when router1 is cut off, and when router2 has no power."""
    test_routed(nodes)
    for network in NETWORKS:
        lab.cut_link("router1", network)
    reachable(nodes["desk"], SERVER, says="SSH-", seconds=60)
    for network in NETWORKS:
        lab.restore_link("router1", network)
    lab.power_off("router2")
    reachable(nodes["desk"], SERVER, says="SSH-", seconds=90)
