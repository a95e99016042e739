from ansible_collections.aftermath.lab.plugins.plugin_utils.checks import prints, reachable, refused, serving


def test_firewalld(nodes):
    """firewalld is in charge."""
    assert nodes["node1"].exists("firewall-cmd"), "firewalld is not installed"
    prints(nodes["node1"], "firewall-cmd --state", "running")


def test_ssh(nodes):
    """Every host reaches SSH."""
    reachable(nodes["probe"], "node1:22", says="SSH-")
    reachable(nodes["monitor"], "node1:22", says="SSH-")


def test_metrics(nodes):
    """Only the monitoring host reaches port 9100."""
    with serving(nodes["node1"], 9100):
        refused(nodes["probe"], "node1:9100", works_from=nodes["monitor"])


def test_closed(nodes):
    """Other ports are closed, to the monitoring host too."""
    with serving(nodes["node1"], 8080):
        refused(nodes["probe"], "node1:8080", works_from=nodes["node1"])
        refused(nodes["monitor"], "node1:8080", works_from=nodes["node1"])
