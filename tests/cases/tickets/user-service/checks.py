from ansible_collections.aftermath.lab.plugins.plugin_utils.checks import prints, reachable


def test_serves(nodes):
    """The report server answers, under mia's own service manager."""
    reachable(nodes["node1"], "http://127.0.0.1:8090/", says="q3.csv")
    prints(
        nodes["node1"],
        "runuser -u mia -- sh -c 'XDG_RUNTIME_DIR=/run/user/$(id -u) systemctl --user status --no-pager -l'",
        "http.server",
    )
