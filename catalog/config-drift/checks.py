from ansible_collections.aftermath.lab.plugins.plugin_utils.checks import reachable


def in_force(nodes, name):
    return reachable(nodes["edge1"], f"{name}:8400", says="running with").split()[2:]


def test_standard(nodes):
    """edge1 and edge2 run with the standard settings."""
    assert in_force(nodes, "edge1") == in_force(nodes, "edge2") == ["30", "10M", "warning"]


def test_drift_gone(nodes):
    """edge3 runs with the standard's time-out and log level."""
    timeout, _, level = in_force(nodes, "edge3")
    assert (timeout, level) == ("30", "warning")


def test_exception_kept(nodes):
    """edge3 keeps its approved limit for uploads."""
    assert in_force(nodes, "edge3")[1] == "2G"
