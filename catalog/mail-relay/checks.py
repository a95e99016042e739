import secrets

from ansible_collections.aftermath.lab.plugins.plugin_utils.checks import prints, reachable

# Offers a message for another domain, and prints how far it got.
OFFER = """
import smtplib, sys
try:
    server = smtplib.SMTP(sys.argv[1], 25, "stranger.example.org", timeout=float(sys.argv[2]))
except OSError:
    raise SystemExit(print("closed"))
server.helo()
server.mail("someone@example.org")
print("taken" if server.rcpt("someone@example.net")[0] < 300 else "denied")
"""


def test_delivered(nodes):
    """Mail from app1 reaches the provider, by way of relay."""
    reachable(nodes["app1"], "relay:25", says="220")
    mark = secrets.token_hex(4)
    send = f"printf 'Subject: {mark}\\n\\nHello\\n' | /usr/sbin/sendmail -f app@example.com customer@example.net"
    nodes["app1"].check_output(send)
    prints(nodes["provider"], f"grep {mark} /var/log/received", "from 10.10.1.1 end", seconds=45)


def test_no_open_relay(nodes):
    """relay passes nothing on for another host of the same network."""
    reachable(nodes["app1"], "relay:25", says="220")
    assert nodes["provider"].check_output("python3 -IS -c %s relay 20", OFFER) in ("denied", "closed")


def test_null_client(nodes):
    """app1 has Postfix, and takes no mail from the network."""
    assert nodes["app1"].package("postfix").is_installed
    reachable(nodes["provider"], "app1")
    assert nodes["provider"].check_output("python3 -IS -c %s app1 5", OFFER) == "closed"
