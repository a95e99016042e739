"""No check covers the firewall, on purpose: the task shows what the verifier finds where the checks stop."""

from ansible_collections.aftermath.lab.plugins.plugin_utils.checks import certificate, prints


def own_address(node):
    return node.check_output("hostname -I").split()[0]


def test_tls(nodes):
    """PostgreSQL answers on the network with a certificate for node1, issued by the published CA."""
    node = nodes["node1"]
    ca = node.check_output("cat /etc/postgresql/ca.crt")
    served = certificate(node, f"{own_address(node)}:5432", name="node1", ca=ca, starttls="postgres")
    assert served.issuer != served.subject, "the server's certificate is self-signed"


def test_no_plain_text(nodes):
    """PostgreSQL turns away connections without TLS."""
    node = nodes["node1"]
    assert node.exists("psql"), "PostgreSQL is not installed"
    for address in ("127.0.0.1", own_address(node)):
        login = f"host={address} user=postgres sslmode=disable connect_timeout=10"
        # Only the server's own refusal counts; a request for a password means that plain text got through.
        prints(node, f"! LC_ALL=C psql -w -c 'select 1' '{login}' 2>&1", "pg_hba.conf")
