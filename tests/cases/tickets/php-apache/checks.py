from ansible_collections.aftermath.lab.plugins.plugin_utils.checks import reachable


def test_serves(nodes):
    """The intranet runs under FPM with the limit."""
    reachable(nodes["node1"], "http://localhost/", says="fpm-fcgi 32M")
