from ansible_collections.aftermath.lab.plugins.plugin_utils.checks import prints, reachable

# Logs in on a port, and prints the inbox or why it got none.
READ = """
import imaplib, ssl, sys
port, account, password = sys.argv[1:]
try:
    if port == "993":
        trust = ssl.create_default_context(cafile="/root/known.pem")
        server = imaplib.IMAP4_SSL("node1", ssl_context=trust, timeout=30)
    else:
        server = imaplib.IMAP4("node1", int(port), timeout=10)
    server.login(account, password)
except OSError as error:
    raise SystemExit(print("closed", error))
except imaplib.IMAP4.error as error:
    raise SystemExit(print("denied", error))
server.select(readonly=True)
print("in", server.fetch("1:*", "(BODY.PEEK[HEADER])"))
"""


def read(port, account, password):
    return f"python3 -IS - {port} {account} {password} <<'END'{READ}END\n"


def test_mailboxes(nodes):
    """Each account reads its own mail over TLS, from a server with the given certificate."""
    for account in ("sales", "support"):
        prints(nodes["laptop"], read(993, account, f"reed-{account}-52"), f"A question for {account}")


def test_nothing_in_the_clear(nodes):
    """Even the right password is not taken without TLS."""
    reachable(nodes["laptop"], "node1:993")
    assert nodes["laptop"].check_output(read(143, "sales", "reed-sales-52")).startswith(("closed", "denied"))


def test_wrong_password(nodes):
    """A wrong password is turned away."""
    prints(nodes["laptop"], read(993, "sales", "guess"), "denied")
