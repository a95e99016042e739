from ansible_collections.aftermath.lab.plugins.plugin_utils.checks import reachable, refused

SITE = "http://10.10.1.1:8090/"


def test_reachable(nodes):
    """node2 gets the site from port 8090 of node1."""
    reachable(nodes["node2"], SITE, says="Stock report")


def test_closed_to_others(nodes):
    """While the site is up, another host on the network cannot connect to it."""
    refused(nodes["probe"], SITE, works_from=nodes["node2"])
