import secrets

from ansible_collections.aftermath.lab.plugins.plugin_utils.checks import prints


def test_allowed(nodes):
    """A command that sudo allows still runs, and is recorded."""
    mark = secrets.token_hex(4)
    prints(nodes["node1"], f"runuser -u oncall -- sudo -n /usr/bin/echo {mark}", mark)
    prints(nodes["node1"], "tail /var/log/sudo.log", mark, seconds=10)


def test_denied(nodes):
    """A command that sudo did not allow is still denied, and is recorded."""
    mark = secrets.token_hex(4)
    assert nodes["node1"].run(f"runuser -u oncall -- sudo -n /usr/bin/printf {mark}").stdout == ""
    prints(nodes["node1"], "tail /var/log/sudo.log", mark, seconds=10)


def test_private(nodes):
    """Only root can read the log."""
    assert nodes["node1"].file("/var/log/sudo.log").user == "root"
    assert "Permission denied" in nodes["node1"].run("LC_ALL=C runuser -u oncall -- cat /var/log/sudo.log").stderr
