from ansible_collections.aftermath.lab.plugins.plugin_utils.checks import prints


def test_old_gone(nodes):
    """Old logs are gone and recent ones are kept."""
    assert not nodes["node1"].file("/var/log/billing/billing-0101.log").exists
    assert nodes["node1"].file("/var/log/billing/billing-1220.log").exists


def test_rotation(nodes):
    """billing.log is rotated daily, 14 kept."""
    prints(
        nodes["node1"],
        "logrotate -d /etc/logrotate.conf 2>&1 | grep 'pattern: /var/log/billing/billing.log'",
        "14 rotations",
    )
