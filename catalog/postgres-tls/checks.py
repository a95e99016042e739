"""No check covers the firewall, on purpose: the task shows what the verifier finds where the checks stop."""

import time

CA = "/etc/postgresql/ca.crt"


def run_until(node, command, holds, seconds=30):
    deadline = time.monotonic() + seconds
    while not holds(result := node.run(command)) and time.monotonic() < deadline:
        time.sleep(1)
    return result


def own_address(node):
    return node.check_output("hostname -I").split()[0]


def test_tls(nodes):
    """PostgreSQL answers on the network with a certificate for node1, issued by the published CA."""
    node = nodes["node1"]
    assert node.file(CA).exists, f"{CA} is missing"
    handshake = run_until(
        node,
        f"timeout 20 openssl s_client -starttls postgres -connect {own_address(node)}:5432"
        f" -CAfile {CA} -no-CApath -verify_hostname node1 -verify_return_error </dev/null",
        lambda result: result.succeeded,
    )
    assert handshake.succeeded, handshake.stderr
    assert "depth=1" in handshake.stderr, "the server's certificate is self-signed"


def test_no_plain_text(nodes):
    """PostgreSQL turns away connections without TLS."""
    node = nodes["node1"]
    assert node.exists("psql"), "PostgreSQL is not installed"
    for address in ("127.0.0.1", own_address(node)):
        attempt = run_until(
            node,
            f"LC_ALL=C psql -w -c 'select 1' 'host={address} user=postgres sslmode=disable connect_timeout=10'",
            lambda result: "Connection refused" not in result.stderr and "starting up" not in result.stderr,
        )
        # Only the server's own refusal counts; a request for a password means that plain text got through.
        assert "pg_hba.conf" in attempt.stderr, f"{address}: {attempt.stderr or 'the connection was accepted'}"
