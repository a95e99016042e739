from ansible_collections.aftermath.lab.plugins.plugin_utils.checks import prints


def test_resolves(nodes):
    """The licence server's name resolves."""
    own = next(iter(nodes.values()))
    prints(own, "getent hosts licences.example", "203.0.113.10", seconds=5)
