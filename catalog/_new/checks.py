from ansible_collections.aftermath.lab.plugins.plugin_utils.checks import reachable


def test_site(nodes):
    """Another host gets the site from node1."""
    reachable(nodes["client"], "http://node1:8080/", says="Welcome")
