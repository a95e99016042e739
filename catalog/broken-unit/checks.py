from ansible_collections.aftermath.lab.plugins.plugin_utils.checks import reachable


def test_answers(nodes):
    """The service answers, with all of its invoices."""
    reachable(nodes["accounts"], "node1:8200", says="312 invoices")


def test_own_account(nodes):
    """It runs under its own account."""
    reachable(nodes["accounts"], "node1:8200", says="served by invoices")


def test_ledger_private(nodes):
    """Other accounts still cannot read the ledger."""
    attempt = nodes["node1"].run("LC_ALL=C runuser -u nobody -- cat /var/lib/invoices/ledger")
    assert "Permission denied" in attempt.stderr
